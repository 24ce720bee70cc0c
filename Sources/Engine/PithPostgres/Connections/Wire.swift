internal import CPostgres
import Foundation
import PithPredicates
import PithStore

/// One libpq connection in pipeline mode, which never waits for a server that has gone silent.
///
/// One thread at a time may use it.
final class Wire {
  /// Hands the bytes of a COPY to `send`, some at a time.
  typealias CopySource = (_ send: (UnsafeRawBufferPointer) throws -> Void) throws -> Void

  /// The bytes of a COPY that are sent at a time. A socket takes twice as many at once.
  static let pieceSize: Int = 32 << 10
  /// The server sends 8 KB at a time, and waking for each piece costs both sides more than reading
  /// it. So after this many reads of one reply, the pieces are left to gather.
  private static let longReply: Int = 32
  /// In microseconds. A socket holds what the server writes in twice this time.
  private static let gatheringTime: UInt32 = 250

  let name: String
  /// Whether the connection has failed, so that nothing more can be sent.
  private(set) var isBroken: Bool = false
  /// Asked each time that the server has been silent for a while. False gives the connection up.
  var isServerAtWork: () -> Bool = { false }
  private let handle: OpaquePointer
  private let patience: Int32
  private var lastAnswer: ContinuousClock.Instant = .now

  /// - Parameter patience: How many seconds of silence pass before the server is doubted.
  init(to address: Address, forWriting: Bool, patience: Int) throws {
    guard let handle = address.connect(forWriting: forWriting, patience: patience) else {
      throw NSError.unreachable(address.name, "there is no memory left")
    }
    self.handle = handle
    self.patience = Int32(patience)
    name = address.name
    PQsetNoticeProcessor(handle, { _, _ in }, nil)
    try check(PQstatus(handle) == CONNECTION_OK && PQsetnonblocking(handle, 1) == 0)
    try check(PQenterPipelineMode(handle) == 1)
  }

  deinit {
    PQfinish(handle)
  }

  var isInTransaction: Bool { PQtransactionStatus(handle) != PQTRANS_IDLE }
  var isInFailedTransaction: Bool { PQtransactionStatus(handle) == PQTRANS_INERROR }

  /// A server sends an idle connection nothing but its last words. One that has only just answered
  /// is spared the system call.
  var hasBeenClosed: Bool {
    .now - lastAnswer > .microseconds(200) && isReady(for: POLLIN, within: 0)
  }

  func setting(_ name: String) -> String? {
    PQparameterStatus(handle, name).map { String(cString: $0) }
  }

  // MARK: Sending

  /// The empty name stands for a statement that the next one replaces.
  func prepare(_ statement: Command.Statement, as name: String) throws {
    let types = statement.types
    try check(PQsendPrepare(handle, name, statement.sql, Int32(types.count), types) == 1)
  }

  func execute(_ name: String, with arguments: Arguments) throws {
    let status = arguments.withPointers { values, lengths, formats in
      PQsendQueryPrepared(handle, name, Int32(arguments.types.count), values, lengths, formats, 1)
    }
    try check(status == 1)
  }

  /// Sends what has been queued, and returns a reply for each part of it.
  func exchange(expecting count: Int) throws -> [Reply] {
    try check(PQpipelineSync(handle) == 1)
    var replies: [Reply] = []
    replies.reserveCapacity(count)
    while true {
      // When the server fails to commit by itself, libpq before 14.11, 15.6 and 16.2 loses its place.
      guard let reply = try nextReply() ?? nextReply() else { throw failure() }
      if reply.status == PGRES_PIPELINE_SYNC { break }
      replies.append(reply)
    }
    lastAnswer = .now
    return replies
  }

  /// Runs one statement by itself.
  @discardableResult
  func run(_ sql: String, _ values: [Value] = []) throws -> Reply {
    let command = try Command(sql, values)
    try prepare(command.statement, as: "")
    try execute("", with: command.arguments)
    let replies = try exchange(expecting: 2)
    if let failure = replies.compactMap({ $0.failure(on: name) }).first { throw failure }
    return replies[1]
  }

  /// Runs a COPY FROM STDIN, which a pipeline cannot hold. If `source` throws, the statement fails.
  func copy(_ sql: String, from source: CopySource) throws -> Reply {
    try check(PQexitPipelineMode(handle) == 1 && PQsendQuery(handle, sql) == 1)
    var (last, refusal): (Reply?, (any Error)?)
    while let reply = try nextReply() {
      last = reply
      guard reply.status == PGRES_COPY_IN else { continue }
      do { try source(put) } catch let error where !isBroken { refusal = error }
      try check(PQputCopyEnd(handle, refusal == nil ? nil : "a value was refused") == 1)
    }
    guard let last, PQenterPipelineMode(handle) == 1 else { throw failure() }
    if let refusal { throw refusal }
    return last
  }

  /// Returns once the socket has taken these bytes of a COPY.
  private func put(_ bytes: UnsafeRawBufferPointer) throws {
    // Bytes that end just past a piece still go as one.
    let size = 2 * Self.pieceSize
    for offset in stride(from: 0, to: bytes.count, by: size) {
      let start = bytes.assumingMemoryBound(to: CChar.self).baseAddress?.advanced(by: offset)
      try check(PQputCopyData(handle, start, Int32(min(bytes.count - offset, size))) == 1)
      while try hasUnsentBytes() { try waitAndRead(for: POLLIN | POLLOUT) }
    }
  }

  /// Sends what the socket takes without waiting.
  private func hasUnsentBytes() throws -> Bool {
    let unsent = PQflush(handle)
    try check(unsent >= 0 && PQstatus(handle) == CONNECTION_OK)
    return unsent > 0
  }

  // MARK: Receiving

  /// The payloads of the notifications that have come, or that come within so many milliseconds.
  func notifications(within time: Int32) throws -> [String] {
    func waiting() -> [String] {
      sequence(state: handle, next: { PQnotifies($0) }).map { notification in
        defer { PQfreemem(notification) }
        return String(cString: notification.pointee.extra)
      }
    }
    let early = waiting()
    guard early.isEmpty, isReady(for: POLLIN, within: time) else { return early }
    try check(PQconsumeInput(handle) == 1)
    return waiting()
  }

  /// Nil marks the end of one statement's replies.
  private func nextReply() throws -> Reply? {
    var readCount = 0
    while case let isSending = try hasUnsentBytes(), isSending || PQisBusy(handle) != 0 {
      readCount = isSending ? 0 : readCount + 1
      if readCount > Self.longReply, !isReady(for: POLLIN, within: 0) { usleep(Self.gatheringTime) }
      try waitAndRead(for: isSending ? POLLIN | POLLOUT : POLLIN)
    }
    return PQgetResult(handle).map(Reply.init)
  }

  private func waitAndRead(for events: Int32) throws {
    while !isReady(for: events, within: patience * 1000) {
      // The answer may have been on its way while the server was asked.
      guard isServerAtWork() || isReady(for: events, within: 200) else {
        throw failure("it has stopped answering")
      }
    }
    try check(PQconsumeInput(handle) == 1)
  }

  private func isReady(for events: Int32, within milliseconds: Int32) -> Bool {
    var request = pollfd(fd: PQsocket(handle), events: Int16(events), revents: 0)
    while true {
      let count = poll(&request, 1, milliseconds)
      if count >= 0 || errno != EINTR { return count != 0 }
    }
  }

  private func check(_ succeeded: Bool) throws {
    guard succeeded, !isBroken else { throw failure() }
  }

  private func failure(_ cause: String? = nil) -> NSError {
    isBroken = true
    // The server then rolls back, if it can hear.
    shutdown(PQsocket(handle), Int32(SHUT_RDWR))
    let own = String(cString: PQerrorMessage(handle))
    return .unreachable(name, cause ?? (own.isEmpty ? "the connection was lost" : own))
  }
}
