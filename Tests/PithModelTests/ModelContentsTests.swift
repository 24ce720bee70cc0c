import CoreData
import Foundation
import PithModel
import PithPredicates
import Testing

/// Each test runs on a model as it is read from XML, as it is copied, and as a store caches it.
@Suite struct ModelContentsTests {
  enum Route: CaseIterable {
    case xml, copy, cache

    func library() throws -> NSManagedObjectModel {
      let model = try Samples.load(Samples.library)
      return switch self {
      case .xml: model
      case .copy: try #require(model.copy() as? NSManagedObjectModel)
      case .cache: try NSManagedObjectModel(cachedArchive: model.archivedForCache())
      }
    }
  }

  @Test(arguments: Route.allCases) func entities(route: Route) throws {
    let model = try route.library()
    let author = try #require(model.entitiesByName["Author"])
    let writer = try #require(author.superentity)
    #expect(author.managedObjectModel === model)
    #expect(writer.isAbstract && writer.subentities == [author] && author.isKindOf(entity: writer))
    #expect(author.propertiesByName.keys.sorted() == ["age", "alias", "books", "namesakes"])
    #expect(author.attributesByName["age"]?.entity === writer)
    #expect(author.managedObjectClassName == ".Author" && author.renamingIdentifier == "Person")
    #expect(author.uniquenessConstraints as? [[String]] == [["alias"]])
    #expect(author.userInfo?["colour"] as? String == "grün")
    #expect(model.versionIdentifiers == ["v1"])
    #expect(model.entities(forConfigurationName: "Cloud")?.map(\.name) == ["Book"])
    #expect(try model.entityVersionHashesByName == Route.xml.library().entityVersionHashesByName)
  }

  @Test(arguments: Route.allCases) func attributes(route: Route) throws {
    let model = try route.library()
    let book = try #require(model.entitiesByName["Book"]).attributesByName
    let author = try #require(model.entitiesByName["Author"]).attributesByName
    #expect((book["price"]?.defaultValue as? NSDecimalNumber)?.description == "-12.34")
    #expect(book["added"]?.defaultValue as? Date == Date(timeIntervalSinceReferenceDate: -60))
    #expect(book["isRead"]?.defaultValue as? Bool == true)
    #expect(book["link"]?.defaultValue as? URL == URL(string: "https://example.com/a"))
    #expect((book["id"]?.defaultValue as? UUID)?.uuidString.hasPrefix("E621E1F8") == true)
    #expect(
      author["age"]?.defaultValue as? Int == 0 && author["alias"]?.defaultValue as? String == "")
    #expect(book["title"]?.defaultValue == nil && book["title"]?.isOptional == false)
    #expect(book["title"]?.renamingIdentifier == "name" && book["draft"]?.isTransient == true)
    #expect(book["cover"]?.valueTransformerName == "Covers")
    #expect(
      (book["folded"] as? NSDerivedAttributeDescription)?.derivationExpression
        == NSExpression(format: "canonical:(title)"))
    #expect(author["age"]?.rules == [.minimum(.integer(0)), .maximum(.integer(120))])
    #expect(author["alias"]?.rules == [.minimumLength(2), .pattern(#"\w+"#)])
    #expect(book["added"]?.rules == [.minimum(.date(-100))])
  }

  @Test(arguments: Route.allCases) func relationshipsIndexesAndRequests(route: Route) throws {
    let model = try route.library()
    let (book, author) = try (
      #require(model.entitiesByName["Book"]), #require(model.entitiesByName["Author"])
    )
    let books = try #require(author.relationshipsByName["books"])
    #expect(books.isToMany && books.isOrdered && books.deleteRule == .cascadeDeleteRule)
    #expect(
      books.destinationEntity === book
        && books.inverseRelationship === book.relationshipsByName["author"])
    #expect(books.inverseRelationship?.deleteRule == .noActionDeleteRule)
    #expect(
      book.indexes.map(\.name) == ["newest", "title_author"]
        && author.indexes.map(\.name) == ["alias"])
    #expect(book.indexes[0].elements.map(\.isAscending) == [false])
    #expect(book.indexes[0].elements[0].property === book.propertiesByName["added"])
    let template = try #require(model.fetchTemplates["titled"])
    #expect(template.predicate?.predicateFormat == "title BEGINSWITH $PREFIX")
    #expect(template.entityName == "Book" && template.resultType == 1 && template.fetchLimit == 5)
    let fetched = author.propertiesByName["namesakes"] as? NSFetchedPropertyDescription
    #expect(
      fetched?.template?.predicate?.predicateFormat
        == "alias ==[c] $FETCH_SOURCE.alias AND NOT age IN {1, 2}")
  }

  @Test func aModelIsFreedThoughItsEntityIsKept() throws {
    var model: NSManagedObjectModel? = try Route.xml.library()
    weak let watched = model
    let book = model?.entitiesByName["Book"]
    model = nil
    #expect(watched == nil && book?.attributesByName["title"]?.entity === book)
  }

  @Test func mergingRefusesAnEntityThatIsInBothModels() throws {
    let (library, other) = try (
      Route.xml.library(), Samples.load(Samples.xml("<entity name='Shelf'/>"))
    )
    #expect(NSManagedObjectModel(byMerging: [library, other])?.entities.count == 4)
    #expect(NSManagedObjectModel(byMerging: [library, library]) == nil)
  }

  @Test func changingAModelInUseTraps() async throws {
    let result = try await #require(processExitsWith: .failure, observing: [\.standardErrorContent])
    {
      let model = try Route.xml.library()
      _ = NSPersistentStoreCoordinator(managedObjectModel: model)
      model.entitiesByName["Book"]?.attributesByName["title"]?.isOptional = true
    }
    #expect(
      String(decoding: result.standardErrorContent, as: UTF8.self).contains("change a copy()"))
  }
}
