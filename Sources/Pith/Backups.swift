import CoreData

extension NSPersistentStoreCoordinator {
  /// As `backUpStore(at:to:)`, for an open store, which may be in memory.
  package func backUp(_ store: NSPersistentStore, to destination: URL) throws {
    try store.store.backUp(to: destination)
  }

  /// Copies one moment of a store to a new file, while others go on writing. It needs no model.
  ///
  /// The copy appears whole or not at all. Throws if the destination exists.
  public static func backUpStore(at url: URL, to destination: URL) throws {
    try StoreFile(url).backUp(to: destination)
  }
}
