import Foundation
import PithPredicates
import PithSQL
import PithStore

/// A session with the server. It keeps statements prepared, and sends those whose answers are not
/// needed yet along with the next that is.
///
/// One thread at a time may use it.
final class Connection: SQLConnection {
  typealias Check = (Reply) throws -> Void

  private static let beginning: String = "BEGIN"
  private static let statementLimit: Int = 256
  private static let queueLimit: Int = 1000
  /// libpq moves all that it has yet to send each time that the socket takes a little of it. So what
  /// is sent at once must stay small, or the time grows with its square.
  static let byteLimit: Int = 1 << 20
  /// A plan that was made for a small table must not outlast the table's growth.
  private static let planLifetime: Duration = .seconds(1)

  let home: Home
  /// The rows that it has inserted, updated or deleted so far, as far as that is known.
  private(set) var changedRowCount: Int = 0
  private let wire: Wire
  private var queue: [(command: Command, check: Check?)] = []
  private var queuedByteCount: Int = 0
  private var prepared: [Command.Statement: String] = [:]
  private var preparedCount: Int = 0
  private var plansMade: ContinuousClock.Instant = .now
  private var cursorCount: Int = 0
  private var lastStamp: UInt128 = .random(in: 0 ... .max)

  /// - Parameter timeout: How long a statement waits for a lock.
  init(to address: Address, forWriting: Bool, timeout: TimeInterval) throws {
    let patience = Int(min(max(timeout, 1), 5))
    wire = try Wire(to: address, forWriting: forWriting, patience: patience)
    home = try Home(settingUp: wire, lockTimeout: timeout)
    wire.isServerAtWork = { [process = home.process] in
      let other = try? Wire(to: address, forWriting: forWriting, patience: patience)
      return (try? other?.isAtWork(process: process)) == true
    }
  }

  var name: String { wire.name }
  var inIDs: String { "= ANY($1)" }
  var hasQueuedWrites: Bool { queue.contains { $0.command.effect != .none } }
  var isBroken: Bool { wire.isBroken }
  var hasBeenClosed: Bool { wire.hasBeenClosed }

  // MARK: Running statements

  /// Queues a statement, after sending the queue if that is long. An error, the statement's own or
  /// that of `check`, is thrown by whatever sends it.
  func enqueue(_ command: Command, check: Check? = nil) throws {
    if queue.count >= Self.queueLimit || queuedByteCount >= Self.byteLimit { try flush() }
    if case .changes(let count) = command.effect { changedRowCount += count }
    if queue.isEmpty { queue.reserveCapacity(8) }
    queue.append((command, check))
    queuedByteCount += command.arguments.byteCount
  }

  /// Queues a statement whose answer is of no interest.
  func enqueue(_ sql: String, _ values: [Value] = []) throws {
    try enqueue(Command(sql, values))
  }

  @discardableResult
  func run(_ command: Command) throws -> Reply {
    try enqueue(command)
    guard let reply = try flush() else { preconditionFailure("Each statement has a reply.") }
    return reply
  }

  @discardableResult
  func execute(_ sql: String, _ arguments: [Value]) throws -> [[Value]] {
    try run(Command(sql, arguments, isRepeated: false)).allValues
  }

  func forEachRow(of sql: String, _ visit: ([Value]) throws -> Void) throws {
    cursorCount += 1
    let cursor = "pith_cursor_\(cursorCount)"
    try execute("DECLARE \(cursor) NO SCROLL CURSOR FOR \(sql)")
    var pace = Pace()
    while case let reply = try run(Command("FETCH \(pace.count) FROM \(cursor)", isRepeated: false)),
      !reply.rows.isEmpty
    {
      for row in reply.rows { try visit(reply.values(row)) }
      pace.adapt(to: reply)
    }
    try execute("CLOSE \(cursor)")
  }

  /// Runs a COPY FROM STDIN.
  func copy(_ sql: String, from source: Wire.CopySource) throws {
    try flush()
    try note(wire.copy(sql, from: source))
  }

  /// Sends the queue, and returns the last reply. Throws the first failure.
  @discardableResult
  func flush() throws -> Reply? {
    guard !queue.isEmpty else { return nil }
    try tidy()
    let steps = takeQueue()
    var (fresh, checks) = ([Command.Statement: String](), [Check?]())
    checks.reserveCapacity(steps.count)
    for (command, check) in steps {
      let statement = command.statement
      var name = command.isRepeated ? prepared[statement] ?? fresh[statement] : nil
      if name == nil {
        if command.isRepeated {
          preparedCount += 1
          name = "p\(preparedCount)"
          fresh[statement] = name
        }
        try wire.prepare(statement, as: name ?? "")
        checks.append(name.map { name in { _ in self.prepared[statement] = name } })
      }
      try wire.execute(name ?? "", with: command.arguments)
      checks.append(check)
    }
    let replies = try wire.exchange(expecting: checks.count)
    // A commit that the server makes by itself has a reply only if it fails, and no check.
    for (index, reply) in replies.enumerated() {
      try note(reply)
      if index < checks.count { try checks[index]?(reply) }
    }
    return replies.last
  }

  /// Sends the queue if some check in it must pass before anything more is done.
  func flushChecks() throws {
    if queue.contains(where: { $0.check != nil }) { try flush() }
  }

  private func takeQueue() -> [(command: Command, check: Check?)] {
    queuedByteCount = 0
    return exchange(&queue, with: [])
  }

  private func note(_ reply: Reply) throws {
    if let failure = reply.failure(on: name) { throw failure }
    changedRowCount += reply.changedRowCount
  }

  /// Has the server drop old plans, and all statements if there are too many.
  private func tidy() throws {
    guard !wire.isInFailedTransaction else { return }
    if prepared.count >= Self.statementLimit { try forgetStatements() }
    guard plansMade.duration(to: .now) > Self.planLifetime else { return }
    plansMade = .now
    try wire.run("DISCARD PLANS")
  }

  /// Call it when tables have changed their columns.
  func forgetStatements() throws {
    prepared = [:]
    try wire.run("DEALLOCATE ALL")
  }

  // MARK: Transactions

  /// A name that no other transaction has. Counting on from a random start spares a system call.
  func makeStamp() -> UUID {
    lastStamp &+= 1
    return UUID(uuid: unsafeBitCast(lastStamp, to: uuid_t.self))
  }

  /// Queues the start of a transaction in which each statement sees every commit before it.
  func begin() throws {
    try enqueue(Command(Self.beginning, Arguments(), effect: .none))
  }

  /// Ends the transaction, whatever the checks that are still queued may find.
  func commit() throws {
    // The server makes one transaction of the statements that come together. So if none has been
    // sent yet, they need neither BEGIN nor COMMIT. It would refuse a savepoint among them.
    if queue.first?.command.statement.sql == Self.beginning {
      queue.removeFirst()
      try flush()
      return
    }
    // PostgreSQL answers COMMIT with ROLLBACK after any error in it.
    guard try run(Command("COMMIT")).tag == "COMMIT" else {
      throw NSError.coreData(
        NSPersistentStoreSaveError, "\(name) took the transaction back after an earlier error.")
    }
  }

  /// Leaves any transaction. False if the connection is of no more use.
  func reset() -> Bool {
    _ = takeQueue()
    return !isBroken && (!wire.isInTransaction || (try? execute("ROLLBACK")) != nil)
  }

  /// The payloads of the notifications that come within so many milliseconds.
  func notifications(within time: Int32) throws -> [String] {
    try wire.notifications(within: time)
  }
}

/// How many rows to ask for at a time, so that a reply takes a few megabytes at most.
struct Pace {
  private(set) var count: Int = 8

  mutating func adapt(to reply: Reply) {
    let rowSize = reply.byteCount / max(1, reply.rows.count)
    count = max(1, min(8 * count, 4096, (4 << 20) / max(1, rowSize)))
  }
}
