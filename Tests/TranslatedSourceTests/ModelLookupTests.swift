import CoreData
import Foundation
import Testing

@Suite struct ModelLookupTests {
  @Test(arguments: [Bundle.module, Bundle.main, Bundle(for: Bed.self)])
  func everyBundleHasTheModel(bundle: Bundle) throws {
    let url = try #require(bundle.url(forResource: "Garden", withExtension: "momd"))
    #expect(NSManagedObjectModel(contentsOf: url)?.entities.count == 5)
    #expect(bundle.url(forResource: "Orchard", withExtension: "momd") == nil)
    #expect(NSManagedObjectModel.mergedModel(from: [bundle])?.entities.count == 5)
  }

  @Test func anOldVersionIsFoundByNameOrByItsStore() throws {
    let folder = try #require(Bundle.module.url(forResource: "Garden", withExtension: "momd"))
    let named = Bundle.module.url(
      forResource: "Garden", withExtension: "mom", subdirectory: "Garden.momd")
    let listed = Bundle.module.urls(forResourcesWithExtension: "mom", subdirectory: "Garden.momd")
    #expect(named?.path == folder.appendingPathComponent("Garden.mom").path)
    #expect(listed?.map(\.lastPathComponent) == ["Garden.mom", "Garden 2.mom"])
    let old = try #require(named.flatMap(NSManagedObjectModel.init(contentsOf:)))
    let metadata = ["NSStoreModelVersionHashes": old.entityVersionHashesByName]
    #expect(
      NSManagedObjectModel.mergedModel(from: nil, forStoreMetadata: metadata)?.entities.map(\.name)
        == ["Bed"])
  }

  @Test func anOptionalOrWholeNameFindsTheModel() throws {
    let (name, version): (String?, String?) = ("Garden", "Garden 2")
    let bundle = Bundle.module
    let folder = try #require(bundle.url(forResource: name, withExtension: "momd"))
    #expect(bundle.url(forResource: "Garden.momd", withExtension: nil) == folder)
    #expect(bundle.url(forResource: nil, withExtension: "momd")?.pathExtension == "momd")
    #expect(bundle.path(forResource: name, ofType: "momd") == folder.path)
    #expect(
      bundle.path(forResource: version, ofType: "mom", inDirectory: "Garden.momd")
        == folder.appendingPathComponent("Garden 2.mom").path)
    #expect(bundle.url(forResource: version, withExtension: "mom", subdirectory: "A.momd") == nil)
    #expect(bundle.url(forResource: name, withExtension: "json") == nil)
  }

  @Test func theModelsFolderCanBeLookedInto() throws {
    let folder = try #require(Bundle.module.url(forResource: "Garden", withExtension: "momd"))
    #expect(
      try FileManager.default.contentsOfDirectory(atPath: folder.path).sorted()
        == ["Garden 2.mom", "Garden.mom", "VersionInfo.plist"])
    let data = try Data(contentsOf: folder.appendingPathComponent("VersionInfo.plist"))
    let info = try PropertyListSerialization.propertyList(from: data, format: nil) as? [String: Any]
    #expect(info?["NSManagedObjectModel_CurrentVersionName"] as? String == "Garden 2")
    let old = try #require(Bundle(url: folder)?.url(forResource: "Garden", withExtension: "mom"))
    let hashes = try #require(
      info?["NSManagedObjectModel_VersionHashes"] as? [String: [String: Data]])
    #expect(hashes["Garden"] == NSManagedObjectModel(contentsOf: old)?.entityVersionHashesByName)
  }

  @MainActor @Test func everySpellingOfAClassNameIsFound() {
    let garden = Garden()
    let classes = ["Bed", "Plant", "Pest", "Spade"].map {
      "\(type(of: NSEntityDescription.insertNewObject(forEntityName: $0, into: garden.context)))"
    }
    #expect(classes == ["Bed", "Plant", "Pest", "Spade"])
  }
}
