import Foundation
import Pith

/// One opening of a store. It closes when the last operation that uses it lets go.
final class OpenStore: Sendable {
  /// The N of the current model's version identifier, "MoreLists N".
  static let modelVersion: Int = 2
  /// How long an operation waits for another program to let go of the store.
  private static let busyTimeout: TimeInterval = 5
  /// Where a store's metadata says how its keys were made.
  private static let keyRecipeName: String = "MoreListsKeyRecipe"

  let counts: CountCache = CountCache()
  /// What the store's restore mark was when it was opened.
  let restoreMark: String?
  /// The file that was opened, wherever it is now.
  let trace: FileTrace
  private let container: NSPersistentContainer
  private let store: NSPersistentStore
  /// The folder of a copy that lasts as long as this opening.
  private let scratch: ScratchFolder?

  /// Opens a store for writing, making it, or upgrading it after a backup, if need be.
  static func writing(_ file: StoreLocation) throws -> OpenStore {
    try file.prepareForWriting()
    return try withExtendedLifetime(FolderLock.shared(on: file.folder)) {
      let container = NSPersistentContainer(name: "MoreLists")
      if let metadata = try file.metadata() {
        if !container.managedObjectModel.isConfiguration(
          withName: nil, compatibleWithStoreMetadata: metadata)
        {
          try file.refuseIfInEarlierHands()
          try file.backups.make(.beforeUpgrade)
        } else if metadata[keyRecipeName] != nil, !hasCurrentKeys(metadata) {
          // Whoever made those keys would go on making them.
          try file.refuseIfInEarlierHands()
        }
      } else {
        // A new store is for its owner's eyes only, and SQLite gives its log the same mode.
        mknod(file.url.path, S_IFREG | 0o600, 0)
      }
      return try OpenStore(container, at: file.url, restoreMark: file.restoreMark)
    }
  }

  /// Opens a shared store for writing. It waits while another server upgrades it.
  static func writing(_ database: SharedDatabase, patience: Duration) throws -> OpenStore {
    let deadline = ContinuousClock.now + patience
    while true {
      do {
        _ = try database.metadata()
        return try OpenStore(NSPersistentContainer(name: "MoreLists"), at: database.url)
      } catch let error as NSError
        where error.code == NSPersistentStoreTimeoutError && .now < deadline
      {
        continue
      }
    }
  }

  /// Opens a store without changing it. One that would need an upgrade, such as an old backup, is
  /// read through an upgraded copy.
  static func reading(_ home: any StoreHome) throws -> OpenStore {
    guard let metadata = try home.metadata() else { throw StoreFailure("there is no store there") }
    let container = NSPersistentContainer(name: "MoreLists")
    let mark = (home as? StoreLocation)?.restoreMark
    if container.managedObjectModel.isConfiguration(
      withName: nil, compatibleWithStoreMetadata: metadata), hasCurrentKeys(metadata)
    {
      return try OpenStore(container, at: home.url, isReadOnly: true, restoreMark: mark)
    }
    let scratch = try ScratchFolder(in: FileManager.default.temporaryDirectory)
    let copy = scratch.file("upgraded.sqlite")
    try home.backUp(to: copy)
    return try OpenStore(container, at: copy, restoreMark: mark, keeping: scratch)
  }

  /// Opens a copy that nobody else uses, upgrading it if need be. Nil gives a store in memory.
  static func temporary(at url: URL?) throws -> OpenStore {
    try OpenStore(
      NSPersistentContainer(name: "MoreLists"), at: url ?? URL(fileURLWithPath: "/dev/null"))
  }

  private init(
    _ container: NSPersistentContainer, at url: URL, isReadOnly: Bool = false,
    restoreMark: String? = nil, keeping scratch: ScratchFolder? = nil
  ) throws {
    self.scratch = scratch
    self.container = container
    self.restoreMark = restoreMark
    let description = NSPersistentStoreDescription(url: url)
    description.isReadOnly = isReadOnly
    description.timeout = Self.busyTimeout
    // A large import touches its indexes at random, and would write each page many times over if
    // SQLite kept only its usual 2 MB of changed pages. This is 40 MB.
    description.setValue(10_000 as NSNumber, forPragmaNamed: "cache_spill")
    // Each of its saves also comes back to the same pages of the indexes. This is 16 MB.
    description.setValue(-16_000 as NSNumber, forPragmaNamed: "cache_size")
    description.setOption(true as NSNumber, forKey: NSPersistentHistoryTrackingKey)
    container.persistentStoreDescriptions = [description]
    var failure: (any Error)?
    container.loadPersistentStores { _, error in failure = error }
    if let failure { throw failure }
    store = container.persistentStoreCoordinator.persistentStores[0]
    trace = FileTrace(url)
    if !isReadOnly, !Self.hasCurrentKeys(store.metadata) { try rebuildKeys() }
  }

  /// The N of a model's version identifier, "MoreLists N".
  static func modelVersion(in metadata: [String: Any]) -> Int? {
    let identifiers = metadata[NSStoreModelVersionIdentifiersKey] as? [String] ?? []
    return identifiers.compactMap { $0.wholeMatch(of: /MoreLists (\d+)/) }.compactMap { Int($0.1) }
      .max()
  }

  private static func hasCurrentKeys(_ metadata: [String: Any]) -> Bool {
    metadata[keyRecipeName] as? String == Keys.recipe
  }

  private func rebuildKeys() throws {
    try write { session in
      try session.rebuildKeys()
      store.metadata[Self.keyRecipeName] = Keys.recipe
    }
  }

  deinit {
    try? close()
  }

  private var coordinator: NSPersistentStoreCoordinator { container.persistentStoreCoordinator }

  /// Runs `body` on one snapshot.
  func read<Result>(for purpose: Session.Purpose, _ body: (Session) throws -> Result) throws
    -> Result
  {
    try withContext { context in
      try context.reading { try body(Session(context: context, for: purpose)) }
    }
  }

  /// Runs `body` as the only writer, in one transaction.
  func write<Result>(_ body: (Session) throws -> Result) throws -> Result {
    try withContext { context in
      context.transactionAuthor = "MoreLists"
      return try context.transaction { try body(Session(context: context, for: .writing)) }
    }
  }

  /// Changes with every commit, by any process.
  func changeToken() throws -> StoreChangeToken {
    try store.changeToken()
  }

  /// Calls `report` with the revision now, and after each commit for as long as the result is kept.
  func observeRevisions(_ report: @escaping @Sendable (Int) -> Void) throws -> StoreObservation {
    let inOrder = NSLock()
    let tell: @Sendable () -> Void = { [weak self] in
      inOrder.withLock {
        guard let self else { return }
        // A store that cannot be read has no news. Whoever asks for a page is told why.
        try? report(self.read(for: .reading(self.counts)) { try $0.revision() })
      }
    }
    defer { tell() }
    return try store.observeChanges(tell)
  }

  /// Runs `body` on the queue of a context of its own.
  private func withContext<Result>(_ body: (NSManagedObjectContext) throws -> Result) rethrows
    -> Result
  {
    let context = container.newBackgroundContext()
    return try context.performAndWait {
      defer { context.reset() }
      return try body(context)
    }
  }

  func backUp(to destination: URL) throws {
    try coordinator.backUp(store, to: destination)
  }

  /// Throws if the file has been moved, deleted or swapped.
  func verifyPlace() throws {
    try coordinator.verifyPlace(of: store)
  }

  func reclaimFreeSpace() throws {
    try coordinator.reclaimFreeSpace(in: store)
  }

  func close() throws {
    try coordinator.persistentStores.forEach(coordinator.remove)
  }
}
