import Foundation
import PithStore

/// Reading one state of the store, and writing as its only writer.
extension NSManagedObjectContext {
  final func pin(to generation: NSQueryGenerationToken?) throws {
    guard parent == nil else {
      throw NSError.badRequest("A child context reads its parent's generation. Pin the parent.")
    }
    if let generation, generation !== NSQueryGenerationToken.current,
      generation.session(of: try StoreSource(context: self).stores().rows) == nil
    {
      throw NSError.badRequest("The query generation belongs to another store.")
    }
    access.pin(to: generation)
  }

  /// The work of `Pith`'s `reading`. The caller must be on the context's queue.
  package final func readOnOneSnapshot<Result>(_ body: () throws -> Result) throws -> Result {
    try source.reading { try access.checkingFaults(body) }
  }

  /// The work of `Pith`'s `transaction`. The caller must be on the context's queue.
  package final func writeAsOnlyWriter<Result>(_ body: () throws -> Result) throws -> Result {
    guard parent == nil else {
      throw NSError.badRequest("A child context saves into its parent, so it has no transactions.")
    }
    return try StoreSource(context: self).transaction(body)
  }

  /// Saves inside a transaction that stands or falls with this save.
  ///
  /// To take back one save alone, SQLite first copies each page that the save changes.
  package final func saveOrFailTransaction() throws {
    try access.withoutWayBack(save)
  }

  /// The session that the context reads from just now, or else a new snapshot.
  package final func storeSession() throws -> any StoreSession {
    checkQueue()
    return try StoreSource(context: self).session()
  }
}
