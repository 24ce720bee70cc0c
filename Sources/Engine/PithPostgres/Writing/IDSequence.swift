import PithPredicates

/// Draws ids for new rows from a table's sequence, inside the caller's transaction.
struct IDSequence {
  /// Ascending ids, and the server's number for the sequence that they came from.
  typealias Draw = (ids: [Int64], sequence: Int64)

  /// From so many ids on, moving the sequence past them all repays its extra statements.
  private static let blockSize: Int = 1000

  private static let finding: String =
    "WITH s AS MATERIALIZED (SELECT pg_get_serial_sequence($1, 'z_pk')::regclass AS sequence)"
  private static let drawingOne: String = "SELECT " + presuming("nextval($1::oid) = $2")
  private static let drawingSeveral: String =
    "SELECT \(presuming("nextval($1::oid) = n")) FROM generate_series($2, $2 + $3 - 1) n"

  private let table: String
  private let connection: Connection

  init(ofTable table: String, on connection: Connection) {
    self.table = table
    self.connection = connection
  }

  func draw(_ count: Int) throws -> Draw {
    if count >= Self.blockSize, let block = try drawBlock(count) { return block }
    let reply = try connection.run(
      Command(
        """
        \(Self.finding) SELECT ARRAY(SELECT nextval(sequence) FROM (SELECT generate_series(1, $2)) n),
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

  /// Nobody may draw between `nextval` and `setval`, so this has the store's lock to itself for that
  /// moment. Going back to the savepoint frees the lock, and leaves the sequence where it is.
  ///
  /// Nil if another save is under way, or if the sequence cannot be moved like that.
  private func drawBlock(_ count: Int) throws -> Draw? {
    var block: Draw?
    let moving = try Command(
      """
      \(Self.finding) SELECT setval(sequence, nextval(sequence) + $2 - 1), sequence::oid::bigint
      FROM s JOIN pg_sequence ON seqrelid = sequence
      WHERE seqcache = 1 AND seqincrement = 1 AND has_sequence_privilege(sequence, 'UPDATE')
        AND pg_try_advisory_xact_lock($3)
      """, [.text(table), .integer(Int64(count)), .integer(connection.home.lockKey)])
    try connection.enqueue("SAVEPOINT ids")
    try connection.enqueue(moving) { reply in
      guard !reply.rows.isEmpty else { return }
      let last = reply.integer(0, 0)
      block = (Array(last - Int64(count - 1)...last), reply.integer(0, 1))
    }
    try connection.enqueue("ROLLBACK TO ids")
    try connection.run(Command("RELEASE ids"))
    return block
  }
}
