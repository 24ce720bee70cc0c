import Foundation
import PithStore

/// How a context sees its store just now: the latest commit, one snapshot, or as its writer.
///
/// It also keeps the failures of reads that could not throw.
final class StoreAccess {
  private enum Scope {
    case reading(any StoreSession)
    case writing(any WritingSession)
  }

  private var scope: Scope?
  /// Nil unless the context is pinned. It is `.current` until the next read takes a snapshot.
  private(set) var generation: NSQueryGenerationToken?
  /// The number of writes so far that have not thrown.
  private(set) var writeCount: Int = 0
  /// False while a write that fails is to take its whole transaction along.
  private var keepsWayBack: Bool = true
  /// Why a fault could not be read. A getter cannot throw, so the next save does.
  private var failureForSave: (any Error)?
  /// The same for the innermost `checkingFaults`. A rollback or a reset does not clear it.
  private var failureForScope: (any Error)?

  // MARK: Reading

  var isInScope: Bool { scope != nil }

  func reader(of store: any RowStore) throws -> any StoreReader {
    try session(of: store) ?? store
  }

  /// The session that reads go to, or nil if each sees the latest commit.
  func session(of store: any RowStore) throws -> (any StoreSession)? {
    switch scope {
    case .reading(let session): return session
    case .writing(let session): return session
    case nil:
      guard let generation else { return nil }
      if let session = generation.session(of: store) { return session }
      self.generation = try NSQueryGenerationToken(pinning: store)
      return self.generation?.session(of: store)
    }
  }

  /// Runs `body` on one snapshot, or in the scope that is open already.
  func reading<Result>(_ store: any RowStore, _ body: () throws -> Result) throws -> Result {
    guard scope == nil else { return try body() }
    scope = .reading(try session(of: store) ?? store.snapshot())
    defer { scope = nil }
    return try body()
  }

  func pin(to generation: NSQueryGenerationToken?) {
    self.generation = generation
  }

  /// Has a pinned context take a new snapshot when it next reads.
  func advanceGeneration() {
    if generation != nil { generation = .current }
  }

  // MARK: Writing

  /// Runs `body` as the only writer, with the context's reads going to the same session.
  ///
  /// Inside another write it commits along with that one. If it throws, what it wrote is gone.
  ///
  /// - Parameter isAlone: False lets other saves go on meanwhile, as `writeAlongside(_:)` does.
  func write<Result>(
    to store: any RowStore, isAlone: Bool, _ body: (any WritingSession) throws -> Result
  ) throws -> Result {
    let result: Result
    switch scope {
    case .reading:
      throw NSError.badRequest("A context cannot write inside reading. Use transaction instead.")
    case .writing(let session) where keepsWayBack:
      result = try session.atomically { try body(session) }
    case .writing(let session):
      do {
        result = try body(session)
      } catch {
        // A conflict would be resolved and the write tried again, on rows that are half written.
        let cause = (error as? WriteConflict).map(NSError.coreData(for:)) ?? error
        noteFailure(cause)
        throw cause
      }
    case nil:
      func run(_ session: any WritingSession) throws -> Result {
        scope = .writing(session)
        defer { scope = nil }
        return try body(session)
      }
      result = try isAlone ? store.write(run) : store.writeAlongside(run)
    }
    writeCount += 1
    advanceGeneration()
    return result
  }

  /// Runs `body`. Inside a transaction, a write of it that fails is not taken back, but makes the
  /// transaction fail.
  func withoutWayBack(_ body: () throws -> Void) rethrows {
    let kept = exchange(&keepsWayBack, with: false)
    defer { keepsWayBack = kept }
    try body()
  }

  // MARK: Reads that could not throw

  func noteFailure(_ error: any Error) {
    failureForSave = failureForSave ?? error
    failureForScope = failureForScope ?? error
  }

  /// Throws the failure that no save has reported yet, if there is one.
  func throwFailureForSave() throws {
    if let failure = failureForSave.take() { throw failure }
  }

  /// Call it when the changes that a failed read may have led to are gone.
  func forgetFailureForSave() {
    failureForSave = nil
  }

  /// Runs `body`, and throws if a read failed meanwhile. That also explains any error of its own.
  func checkingFaults<Value>(_ body: () throws -> Value) throws -> Value {
    let outer = failureForScope.take()
    defer { failureForScope = outer ?? failureForScope }
    let outcome = Result(catching: body)
    if let failureForScope { throw failureForScope }
    return try outcome.get()
  }
}
