import CommandLineKit
import Foundation
import MoreListsCore

extension Command {
  static let backup: Command = Command(
    "backup", summary: "Copy the store to a new file, also while the server runs.",
    details: "The copy is checked. If the store is damaged, none is kept and the status is 1.",
    operands: ["DESTINATION"], options: [.store],
    example: "morelists backup ~/morelists-copy.sqlite"
  ) { arguments in
    let path = arguments.operands[0]
    guard !(try storeHome(named: path) is SharedDatabase) else {
      throw UsageError("a backup is a file; use restore to fill a database from a store")
    }
    let destination = URL(fileURLWithPath: path)
    let store = try storeHome(named: arguments.value(.store))
    try store.advising { try store.backUp(to: destination) }
    print(destination.path)
  }

  static let restore: Command = Command(
    "restore", summary: "Go back to a backup, also while the server runs.",
    details: """
      BACKUP is a file, the name of one in the store's backups folder, or a postgresql:// URL.
      Without it, the newest sound backup is taken. The store that it replaces is set aside in that
      folder, or for PostgreSQL in the current one.
      """,
    operands: ["[BACKUP]"], options: [.store],
    example: "morelists restore daily-2030-07-01.sqlite"
  ) { arguments in
    let store = try storeHome(named: arguments.value(.store))
    let backup = try backup(named: arguments.operands.first, in: (store as? StoreLocation)?.backups)
    let replaced = try store.restore(from: backup)
    print("Restored \(store.name) from \(backup.name)")
    if let replaced {
      let noun = replaced.pathExtension == "sqlite" ? "store" : "log"
      print("The \(noun) that was there is now \(replaced.path)")
    }
  }

  /// Without a name, the newest sound one. Only a store in a file has a folder of backups.
  private static func backup(named name: String?, in folder: BackupFolder?) throws -> any StoreHome
  {
    if let name {
      let listed = FileManager.default.fileExists(atPath: name) ? nil : folder?[name]
      return try storeHome(named: listed?.url.path ?? name)
    }
    guard let folder else { throw UsageError("name the backup to restore into the database") }
    guard let newest = folder.newestSound() else {
      throw CommandFailure("there is no sound backup in \(folder.url.path)")
    }
    return StoreLocation(path: newest.url.path)
  }
}
