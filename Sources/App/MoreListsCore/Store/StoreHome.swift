import Foundation
import PithPostgres

/// Where a store is kept: in a file, or in a database that several servers share.
package protocol StoreHome: Sendable {
  var url: URL { get }
  /// For messages. It holds no password.
  var name: String { get }

  /// The store's metadata, or nil if there is no store yet.
  ///
  /// Throws for a later MoreLists' store or another app's, and for one that has been lost.
  func metadata() throws -> [String: Any]?
  /// Writes a checked copy to a new file, also while the store is in use.
  func backUp(to destination: URL) throws
  /// Puts a copy of a backup in the store's place. Nothing changes unless the backup is sound.
  ///
  /// - Returns: Where the replaced store now is, or its log if that was all that was left.
  @discardableResult
  func restore(from backup: any StoreHome) throws -> URL?
  /// Runs some work on the store. If it meets damage, the error also says how to recover.
  func advising<Result>(_ work: () throws -> Result) throws -> Result
}

/// The home that a path or a `postgresql://` URL names. Nil gives the default file.
package func storeHome(named text: String?) throws -> any StoreHome {
  guard let text, PostgreSQL.isURL(text) else { return StoreLocation(path: text) }
  return SharedDatabase(url: try PostgreSQL.url(text))
}

extension StoreHome {
  /// Whether a new store would start here. Throws if one was here before and has been lost.
  package func isVacant() throws -> Bool {
    try opening { try metadata() == nil }
  }

  /// Runs a step of opening the store, and throws `StoreFailure` if it fails.
  func opening<Result>(_ step: () throws -> Result) throws -> Result {
    do {
      return try advising(step)
    } catch {
      let reason = error.localizedDescription
      let rest = reason.hasPrefix(name + " ") ? "it" + reason.dropFirst(name.count) : reason
      throw StoreFailure("Cannot open \(name): \(rest)")
    }
  }

  /// The metadata of the store that is here. Throws unless this release can open it.
  func storedMetadata() throws -> [String: Any] {
    let metadata = try NSPersistentStoreCoordinator.metadataForPersistentStore(
      type: .sqlite, at: url)
    guard let version = OpenStore.modelVersion(in: metadata) else {
      throw StoreFailure("it is another app's Core Data store")
    }
    guard version <= OpenStore.modelVersion else {
      throw StoreFailure("it was written by a newer MoreLists; upgrade to open it")
    }
    return metadata
  }

  /// Makes a checked copy of a backup, with today's model, to take this store's place.
  ///
  /// - Parameter adapt: Makes last changes to the copy.
  func stage(_ backup: any StoreHome, as copy: URL, adapt: (Session) throws -> Void = { _ in })
    throws
  {
    do {
      guard backup.url != url else { throw StoreFailure("it is the store itself") }
      guard (backup as? StoreLocation)?.exists != false, try backup.metadata() != nil else {
        throw StoreFailure("there is no store there")
      }
      try backup.backUp(to: copy)
      let store = try PersistenceController(copy: copy)
      try store.write {
        try $0.outrunEarlierRevisions()
        try adapt($0)
      }
      try store.close()
      guard StoreLocation(path: copy.path).log.fileSize == 0 else {
        throw StoreFailure("its copy could not be completed; the disk may be full")
      }
    } catch {
      throw StoreFailure("Cannot restore \(backup.name): \(error.localizedDescription)")
    }
  }
}
