import Foundation
import PithPredicates
import PithStore

/// A bounded set of connections to one store. Any thread may use it.
final class ConnectionPool: Sendable {
  /// The loan of a connection, which ends any transaction on it when it is released.
  final class Lease {
    let connection: Connection
    private let pool: ConnectionPool

    fileprivate init(from pool: ConnectionPool) throws {
      connection = try pool.lend()
      self.pool = pool
    }

    deinit {
      pool.takeBack(connection)
    }
  }

  let name: String
  let timeout: TimeInterval
  private let address: Address
  private let isForWriting: Bool
  private let limit: Int
  private let permits: DispatchSemaphore
  /// Fewer, so that writers who wait for a lock leave connections for readers.
  private let writerPermits: DispatchSemaphore
  /// Nil once the pool is closed.
  private let idle: Locked<[Connection]?> = Locked([])
  /// Why the last attempt to connect failed, if it did.
  private let outage: Locked<(any Error)?> = Locked(nil)
  /// Held by the one caller who tries to connect during an outage.
  private let scout: NSLock = NSLock()

  init(_ address: Address, options: StoreOptions) {
    self.address = address
    name = address.name
    timeout = options.timeout
    isForWriting = !options.isReadOnly
    limit = max(2, (options[PostgreSQL.connectionLimitOption] as? NSNumber)?.intValue ?? 16)
    permits = DispatchSemaphore(value: limit)
    writerPermits = DispatchSemaphore(value: limit * 3 / 4)
  }

  /// A connection that the pool neither counts nor keeps.
  ///
  /// While the server is away, one caller at a time waits for it, and the others hear so at once.
  func connect() throws -> Connection {
    let isScout = outage.withLock { $0 != nil } && scout.lock(before: .now + 0.2)
    defer { if isScout { scout.unlock() } }
    if !isScout, let failure = outage.withLock({ $0 }) { throw failure }
    do {
      let connection = try Connection(to: address, forWriting: isForWriting, timeout: timeout)
      outage.withLock { $0 = nil }
      return connection
    } catch {
      outage.withLock { $0 = error }
      throw error
    }
  }

  /// Throws code 134090 if every connection stays in use for the store's timeout.
  func lease() throws -> Lease {
    try Lease(from: self)
  }

  /// As `lease()`, for as long as `body` runs.
  func withConnection<Result>(forWriting: Bool = false, _ body: (Connection) throws -> Result)
    throws -> Result
  {
    if forWriting { try wait(for: writerPermits) }
    defer { if forWriting { writerPermits.signal() } }
    let connection = try lend()
    defer { takeBack(connection) }
    return try body(connection)
  }

  /// Connections that are on loan close when they come back.
  func close() {
    idle.withLock { $0 = nil }
  }

  /// Throws once the pool has been closed.
  func checkOpen() throws {
    guard idle.withLock({ $0 != nil }) else {
      throw NSError.coreData(NSPersistentStoreOperationError, "\(name) has been closed.")
    }
  }

  private func wait(for permit: DispatchSemaphore) throws {
    guard permit.wait(timeout: .now() + timeout) == .success else {
      throw NSError.coreData(
        NSPersistentStoreTimeoutError,
        "\(name) is busy: its \(limit) connections are all in use. Try again in a moment.")
    }
  }

  private func lend() throws -> Connection {
    try wait(for: permits)
    do {
      return try idleConnection() ?? connect()
    } catch {
      permits.signal()
      throw error
    }
  }

  private func idleConnection() throws -> Connection? {
    while let connection = idle.withLock({ $0?.popLast() }) {
      if !connection.hasBeenClosed { return connection }
    }
    try checkOpen()
    return nil
  }

  private func takeBack(_ connection: Connection) {
    let isSound = connection.reset()
    // What broke one connection has most likely broken the others.
    idle.withLock { isSound ? $0?.append(connection) : $0?.removeAll() }
    permits.signal()
  }
}
