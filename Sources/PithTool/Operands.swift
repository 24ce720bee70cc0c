import CommandLineKit
import Pith

/// A reason for which a command cannot do its work.
struct Failure: Error, CustomStringConvertible {
  let description: String

  init(_ description: String) {
    self.description = description
  }
}

extension Option {
  static let model: Option = Option(
    "model", value: "MODEL", help: "The store's model, if it caches none.")
  static let json: Option = Option("json", help: "Print JSON.")
}

extension NSManagedObjectModel {
  /// The model that a MODEL operand names: a model file, or a store with a cached model.
  static func named(_ path: String) throws -> NSManagedObjectModel {
    let url: URL = URL(fileURLWithPath: path).standardized
    let isModelFile: Bool = url.pathExtension == "mom" || url.lastPathComponent == "contents"
    guard !isModelFile, !url.hasDirectoryPath, FileManager.default.fileExists(atPath: path) else {
      return try load(from: url)
    }
    guard let cached: NSManagedObjectModel = try StoreFile(url).cachedModel() else {
      throw Failure("\(path) caches no model. Name the model's own file instead.")
    }
    return cached
  }

  var sortedEntities: [NSEntityDescription] {
    entities.sorted { $0.name ?? "" < $1.name ?? "" }
  }
}

/// The STORE operand of a command, with its `--model` option.
struct StoreOperand {
  let url: URL
  private let modelPath: String?

  init(_ arguments: Arguments) {
    url = URL(fileURLWithPath: arguments.operands[0])
    modelPath = arguments.value(.model)
  }

  var file: StoreFile { StoreFile(url) }

  /// The version of the given model that made the store, or else the store's cached model.
  func model() throws -> NSManagedObjectModel? {
    guard let modelPath else { return try file.cachedModel() }
    let metadata: [String: Any] = try file.metadata()
    let given: NSManagedObjectModel = try .named(modelPath)
    let fits: (NSManagedObjectModel) -> Bool = {
      $0.isConfiguration(withName: nil, compatibleWithStoreMetadata: metadata)
    }
    return fits(given) ? given : given.otherVersions.first(where: fits) ?? given
  }

  /// Opens the store for the length of `body`. It is never made or migrated.
  func open<Result>(
    readOnly: Bool, _ body: (NSPersistentStoreCoordinator, NSPersistentStore) throws -> Result
  ) throws -> Result {
    guard let model: NSManagedObjectModel = try model() else {
      throw Failure("\(url.path) caches no model. Give its model with --model MODEL.")
    }
    let coordinator: NSPersistentStoreCoordinator = NSPersistentStoreCoordinator(
      managedObjectModel: model)
    let store: NSPersistentStore = try coordinator.addPersistentStore(
      type: .sqlite, at: url, options: [NSReadOnlyPersistentStoreOption: readOnly])
    defer { try? coordinator.remove(store) }
    return try body(coordinator, store)
  }

  /// Copies the store to a new file beside it, says where, and then makes the change.
  func changeAfterBackup<Result>(_ change: () throws -> Result) throws -> Result {
    let stamp: String = Date().formatted(
      .iso8601.year().month().day().dateSeparator(.omitted)
        .time(includingFractionalSeconds: true).timeSeparator(.omitted))
    let backup: URL = URL(fileURLWithPath: "\(url.path).backup-\(stamp)")
    try showingProgress("Backing up") { try file.backUp(to: backup) }
    printError("The backup is \(backup.path)")
    return try change()
  }
}
