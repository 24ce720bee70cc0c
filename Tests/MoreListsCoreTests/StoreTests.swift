import CoreData
import Foundation
import MoreListsCore
import PithTestSupport
import Testing

@Suite struct StoreTests {
  let folder = try! TemporaryFolder()
  var file: StoreLocation { StoreLocation(path: folder.file("lists.sqlite").path) }
  var backups: [String] {
    (try? FileManager.default.contentsOfDirectory(atPath: file.backups.url.path).sorted()) ?? []
  }

  /// Writes a store with one language, using a model of that entity alone.
  func writeStore(versionIdentifier: String) throws {
    let entity = NSEntityDescription()
    entity.name = "ProgrammingLanguage"
    let texts = ["name", "creator", "nameKey", "searchKey", "searchText", "sortKey"]
    entity.properties = (texts + ["id"]).map { name in
      let attribute = NSAttributeDescription()
      attribute.name = name
      attribute.isOptional = false
      attribute.attributeType = name == "id" ? .UUIDAttributeType : .stringAttributeType
      return attribute
    }
    let model = NSManagedObjectModel()
    model.entities = [entity]
    model.versionIdentifiers = [versionIdentifier]
    let coordinator = NSPersistentStoreCoordinator(managedObjectModel: model)
    let store = try coordinator.addPersistentStore(
      ofType: NSSQLiteStoreType, configurationName: nil, at: file.url, options: nil)
    let context = NSManagedObjectContext(concurrencyType: .privateQueueConcurrencyType)
    context.persistentStoreCoordinator = coordinator
    try context.performAndWait {
      let language = NSManagedObject(entity: entity, insertInto: context)
      for key in texts { language.setValue("ada", forKey: key) }
      language.setValue(UUID(), forKey: "id")
      try context.save()
    }
    try coordinator.remove(store)
  }

  @Test func anOlderStoreIsBackedUpAndThenMigrated() throws {
    try writeStore(versionIdentifier: "MoreLists 0")
    let store = try PersistenceController(at: file)
    #expect(try store.names(Language.self) == ["ada"])
    try store.add(TodoList(name: "Shop"))
    let backup = file.backups.url.appendingPathComponent(try #require(backups.first))
    #expect(
      try PlainSQL.run("SELECT Z_NAME FROM Z_PRIMARYKEY", on: backup) == ["ProgrammingLanguage"])
    #expect(try PlainSQL.run("SELECT ZNAME FROM ZPROGRAMMINGLANGUAGE", on: backup) == ["ada"])
  }

  @Test(arguments: [("MoreLists 99", "newer MoreLists"), ("", "another app")])
  func aStoreThatIsNotOursToMigrateIsLeftAlone(identifier: String, cause: String) throws {
    try writeStore(versionIdentifier: identifier)
    let before = try Data(contentsOf: file.url)
    #expect(failure { try PersistenceController(at: file) }.contains(cause))
    #expect(try Data(contentsOf: file.url) == before)
  }

  /// Every later release must pass this test with these two files as they are.
  @Test func theFirstReleasesStoreOpensWhole() throws {
    let copy = try folder.copyStore(at: fixtures.appendingPathComponent("release-1.sqlite"))
    let store = try PersistenceController(at: StoreLocation(path: copy.path))
    let expected = try fixture("release-1.json")
    let restored = try PersistenceController.empty()
    #expect(try restored.load(expected, named: "release-1.json").skipped.isEmpty)
    #expect(try store.exported() == restored.exported())
    #expect(try store.names(TodoItem.self) == ["Bulb #2", "Bulb #10", "Crème fraîche", "Rice"])
    // Its stored keys still catch duplicates.
    #expect(try store.load(store.exported(as: .csv)).added == 0)
  }

  /// What the first release exported is the measure, so a value that both ways lost would show.
  @Test(arguments: ["release-1", "release-1-twins"], ["sqlite", "json"])
  func everyValueOfTheFirstReleaseIsKept(name: String, suffix: String) throws {
    let store: PersistenceController
    if suffix == "json" {
      store = try .empty()
      try store.load(fixture("\(name).json"))
    } else {
      let copy = try folder.copyStore(at: fixtures.appendingPathComponent("\(name).sqlite"))
      store = try PersistenceController(at: StoreLocation(path: copy.path))
    }
    func entries(_ json: String) throws -> [[String: NSObject]] {
      let archive = try JSONSerialization.jsonObject(with: Data(json.utf8)) as? [String: Any]
      return archive?.values.flatMap { $0 as? [NSDictionary] ?? [] }
        .compactMap { $0 as? [String: NSObject] } ?? []
    }
    let (old, new) = (try entries(fixture("\(name).json")), try entries(store.exported()))
    #expect(old.count > 10 && old.count == new.count)
    for entry in old {
      let kept = try #require(new.first { $0["id"] == entry["id"] })
      #expect(kept.filter { entry[$0.key] != nil } == entry)
    }
  }

  @Test func theFirstReleasesStoreIsReadWithoutBeingChanged() throws {
    let copy = try folder.copyStore(at: fixtures.appendingPathComponent("release-1.sqlite"))
    let before = try Data(contentsOf: copy)
    let store = try PersistenceController(at: StoreLocation(path: copy.path), readOnly: true)
    let restored = try PersistenceController.empty()
    try restored.load(fixture("release-1.json"), named: "release-1.json")
    #expect(try store.exported() == restored.exported())
    let file = try ImportFile(Data("Title,Author\nMoss,Zoë Lind\nNew,Bo".utf8), named: "")
    #expect(try store.importFile(file, dryRun: true).counts == [1, 1, 0, 0])
    try store.close()
    #expect(try Data(contentsOf: copy) == before)
  }

  /// The first release took "R.T. Vance" and "R. T. Vance" for two authors.
  @Test(arguments: ["sqlite", "json"])
  func booksThatAreNowTwinsAreBothKept(suffix: String) throws {
    let store: PersistenceController
    if suffix == "json" {
      store = try .empty()
      #expect(try store.load(fixture("release-1-twins.json")).skipped.isEmpty)
    } else {
      let copy = try folder.copyStore(at: fixtures.appendingPathComponent("release-1-twins.sqlite"))
      store = try PersistenceController(at: StoreLocation(path: copy.path))
    }
    #expect(
      try store.names(BookEntry.self) == [
        "Salt Harbour", "Salt Harbour", "The Zebra", "Борошно", "Імбир", "Яблука",
      ])
    #expect(try store.names(TodoItem.self) == ["Baker’s yeast", "Імбир", "Кава"])
    #expect(try store.names(TodoItem.self, .all.searching("bakers")) == ["Baker’s yeast"])
    #expect(try store.names(Launch.self, .all.upcoming(at: .now)) == ["Heron 2 | Unknown Payload"])
    #expect(try store.load(fixture("release-1-twins.json")).added == 0)

    for book in try store.all(BookEntry.self).prefix(2) { try store.edit(book) { $0.pages = 90 } }
    let copy = try PersistenceController.empty()
    try copy.load(store.exported())
    #expect(try copy.exported() == store.exported())
    #expect(throws: Refusal.self) {
      try store.add(BookEntry.self, ["title": "salt harbour", "author": "RT Vance"])
    }
    let pair = try #require(store.read { try $0.nearTwins() }.first)
    try store.write { try $0.mergeTwins(pair.kind, pair.first.id, pair.second.id) }
    let merged = try store.all(BookEntry.self, .all.searching("first second thoughts"))
    #expect(try merged.count == 1 && store.all(BookEntry.self).count == 5)
  }

  @Test func keysAreRebuiltWhenTheCollationHasChanged() throws {
    var store = try PersistenceController(at: file)
    for name in ["b", "a", "c"] { try store.add(TodoList(name: name)) }
    try store.close()
    _ = try PlainSQL.run("UPDATE ZLISTS SET ZSORTKEY = Z_PK", on: file.url)
    store = try PersistenceController(at: file)
    #expect(try store.names(TodoList.self) == ["b", "a", "c"])
    try store.close()

    var metadata = try NSPersistentStoreCoordinator.metadataForPersistentStore(
      type: .sqlite, at: file.url)
    metadata["MoreListsKeyRecipe"] = "rules 3, collation 1"
    try NSPersistentStoreCoordinator.setMetadata(
      metadata, forPersistentStoreOfType: NSSQLiteStoreType, at: file.url)
    #expect(try PersistenceController(at: file).names(TodoList.self) == ["a", "b", "c"])
  }
}
