import PithPredicates

/// Draws ids for new rows from a table's sequence, inside the caller's transaction.
struct IDSequence {
  /// Ascending ids, and the server's number for the sequence that they came from.
  typealias Draw = (ids: [Int64], sequence: Int64)

  private static let drawingOne: String = "SELECT " + presuming("nextval($1::oid) = $2")
  private static let drawingSeveral: String =
    "SELECT \(presuming("nextval($1::oid) = n")) FROM generate_series($2, $2 + $3 - 1) n"

  private let table: String
  private let connection: Connection

  init(ofTable table: String, on connection: Connection) {
    self.table = table
    self.connection = connection
  }

  /// One at a time, since `setval` could give a block an id that another program has just drawn.
  func draw(_ count: Int) throws -> Draw {
    let reply = try connection.run(
      Command(
        """
        WITH s AS MATERIALIZED (SELECT pg_get_serial_sequence($1, 'z_pk')::regclass AS sequence)
        SELECT ARRAY(SELECT nextval(sequence) FROM (SELECT generate_series(1, $2)) n),
          sequence::oid::bigint FROM s
        """, [.text(table), .integer(Int64(count))]))
    return (reply.integers(0, 0), reply.integer(0, 1))
  }

  /// Queues a statement that fails its transaction unless it draws just these ids.
  func enqueueDrawing(_ guess: Forecast.Guess) throws {
    let start: [Value] = [.integer(guess.sequence), .integer(guess.ids.lowerBound)]
    try connection.enqueue(
      guess.ids.count == 1
        ? Command(Self.drawingOne, start, effect: .none)
        : Command(Self.drawingSeveral, start + [.integer(Int64(guess.ids.count))], effect: .none))
  }
}
