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

  @MainActor @Test func everySpellingOfAClassNameIsFound() {
    let garden = Garden()
    let classes = ["Bed", "Plant", "Pest", "Spade"].map {
      "\(type(of: NSEntityDescription.insertNewObject(forEntityName: $0, into: garden.context)))"
    }
    #expect(classes == ["Bed", "Plant", "Pest", "Spade"])
  }
}
