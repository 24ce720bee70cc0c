import CoreData
import Foundation
import PithTestSupport
import Testing

/// Compiles only while `init(coder:)` is no duty of a subclass.
private final class Negation: NSCompoundPredicate, @unchecked Sendable {
  init(_ part: NSPredicate) { super.init(type: .not, subpredicates: [part]) }
}

final class ByLength: NSSortDescriptor, @unchecked Sendable {
  override init(key: String?, ascending: Bool) { super.init(key: key, ascending: ascending) }
  required init?(coder: NSCoder) { super.init(coder: coder) }

  override func compare(_ first: Any, to second: Any) -> ComparisonResult {
    NSNumber(value: "\(first)".count).compare(NSNumber(value: "\(second)".count))
  }
}

/// Predicates, sorts and models through Foundation's own archiver.
@Suite struct CodingTests {
  private func archive(_ object: Any) throws -> Data {
    try NSKeyedArchiver.archivedData(withRootObject: object, requiringSecureCoding: true)
  }

  private func copy<Object: NSObject & NSCoding>(of object: Object) throws -> Object {
    try #require(
      try NSKeyedUnarchiver.unarchivedObject(ofClass: Object.self, from: archive(object)))
  }

  @Test func predicatesKeepTheirClassesAndConstants() throws {
    let parsed = NSPredicate(
      format:
        "title == %@ AND added > %@ AND id IN %@ AND SUBQUERY(pages, $p, $p.n > 1).@count > 0",
      "100% \"%@\"", Date(timeIntervalSince1970: 0.25), [UUID()])
    let comparison = NSComparisonPredicate(
      leftExpression: NSExpression(forKeyPath: "tags.name"),
      rightExpression: NSExpression(forVariable: "name"), modifier: .any, type: .like,
      options: .caseInsensitive)
    let whole: NSPredicate = NSCompoundPredicate(orPredicateWithSubpredicates: [parsed, comparison])
    let decoded = try #require(try copy(of: whole) as? NSCompoundPredicate)
    #expect(decoded == whole && decoded.subpredicates[1] is NSComparisonPredicate)
    #expect(Negation(parsed).compoundPredicateType == .not)
  }

  @Test func decimalsAndBooleansKeepTheirTypes() throws {
    let price = try #require(Decimal(string: "-1234567890.12345678901234567891"))
    let decoded = try copy(of: NSPredicate(format: "price == %@", price))
    #expect(decoded.predicateFormat == "price == -1234567890.12345678901234567891")
    let flag = try copy(of: NSExpression(forConstantValue: true)).constantValue
    #expect(try JSONSerialization.data(withJSONObject: [flag]) == Data("[true]".utf8))
    #expect(throws: PredicateSyntaxError.self) {
      try NSPredicate(parsing: "price == CAST('1,50', 'NSDecimalNumber')")
    }
  }

  @Test func sortsAndTheirSubclassesComeBack() throws {
    let sort = NSSortDescriptor(key: "title", ascending: false, selector: "localizedCompare:")
    #expect(try copy(of: sort) == sort)
    let byLength = try copy(of: ByLength(key: nil, ascending: true))
    #expect(
      NSArray(array: ["aa", "z"]).sortedArray(using: [byLength]) as? [String] == ["z", "aa"])
  }

  @Test func aBlockIsNeverArchivedAsSomethingElse() async {
    let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
      _ = try NSKeyedArchiver.archivedData(
        withRootObject: NSPredicate { _, _ in true }, requiringSecureCoding: true)
    }
    let message = String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
    #expect(message.contains("BLOCKPREDICATE cannot be archived"))
  }

  @Test func aModelComesBackAndLoadsAsAFile() throws {
    let model = try Samples.load(Samples.library)
    #expect(try copy(of: model) == model)
    let folder = try TemporaryFolder()
    try archive(model).write(to: folder.file("Library.mom"))
    #expect(NSManagedObjectModel(contentsOf: folder.file("Library.mom")) == model)
  }

  @Test func partsThatAreArchivedWithTheirModelBelongToItsCopy() throws {
    let model = try Samples.load(Samples.library)
    let property = try #require(model.entities[0].properties.first)
    let decoded = try NSKeyedUnarchiver.unarchivedObject(
      ofClasses: [NSArray.self, NSManagedObjectModel.self, NSPropertyDescription.self],
      from: archive([model, property] as [NSObject]))
    let parts = try #require(decoded as? [NSObject])
    let twin = try #require(parts[1] as? NSPropertyDescription)
    #expect(twin.name == property.name && twin.entity.managedObjectModel === parts[0])
  }
}
