import Pith
import Testing

final class Swatch: NSObject, NSCoding {
  let hue: String

  init(hue: String) { self.hue = hue }
  init?(coder: NSCoder) { hue = coder.decodeObject(forKey: "hue") as? String ?? "" }
  func encode(with coder: NSCoder) { coder.encode(hue, forKey: "hue") }
}

final class SavedSearch: NSObject, NSCoding {
  let predicate: NSPredicate?

  init(_ predicate: NSPredicate) { self.predicate = predicate }
  init?(coder: NSCoder) { predicate = coder.decodeObject(forKey: "predicate") as? NSPredicate }
  func encode(with coder: NSCoder) { coder.encode(predicate, forKey: "predicate") }
}

@MainActor struct TransformableTests {
  private func savedAndRead(_ value: Any) throws -> Any? {
    let stack = try Stack(model(entity("Note", with: attribute("extra", "Transformable"))))
    stack.context.make("Note", ["extra": value])
    try stack.context.save()
    return try stack.elsewhere { try $0.all("Note")[0].value(forKey: "extra") }
  }

  @Test(arguments: [
    "[true,1,false,0]", "[1,true,0,false]", #"{"a":[true,null,1.5],"b":{"c":1,"d":"é"}}"#,
  ])
  func booleansAndNumbersStayApart(json: String) throws {
    let read = try #require(try savedAndRead(JSONSerialization.jsonObject(with: Data(json.utf8))))
    let written = try JSONSerialization.data(withJSONObject: read, options: .sortedKeys)
    #expect(String(decoding: written, as: UTF8.self) == json)
  }

  @Test func theDefaultTransformerTakesAnyClassThatCodes() throws {
    let read = try savedAndRead(["door": [Swatch(hue: "red")]]) as? [String: [Swatch]]
    #expect(read?["door"]?.map(\.hue) == ["red"])
    let predicate = NSPredicate(format: "rating > 3")
    #expect(try savedAndRead(predicate) as? NSPredicate == predicate)
    #expect((try savedAndRead(SavedSearch(predicate)) as? SavedSearch)?.predicate == predicate)
    #expect(throws: NSError.self) { try savedAndRead(NSObject()) }
  }

  @Test func whatHoldsAClosureIsRefused() {
    let block = NSPredicate { _, _ in true }
    let values: [Any] = [
      block, [NSCompoundPredicate(notPredicateWithSubpredicate: block)],
      SavedSearch(block), NSExpression(forConstantValue: NSObject()),
      ["by": NSSortDescriptor(key: nil, ascending: true) { _, _ in .orderedSame }],
    ]
    for value in values { #expect(throws: NSError.self) { try savedAndRead(value) } }
  }

  @Test func theSecureOneDoesNot() throws {
    let transformer = try #require(
      ValueTransformer(forName: .secureUnarchiveFromDataTransformerName))
    #expect(transformer.reverseTransformedValue(Swatch(hue: "red")) == nil)
  }

  @Test func anArchiveOfAnUnknownClassStaysAsItIs() throws {
    let transformer = try #require(
      ValueTransformer(forName: .keyedUnarchiveFromDataTransformerName))
    let archive = try #require(transformer.reverseTransformedValue([Swatch(hue: "red")]) as? Data)
    let foreign = archive.replacing(Data("Swatch".utf8), with: Data("Sample".utf8))
    #expect(transformer.transformedValue(archive) is [Swatch])
    #expect(transformer.transformedValue(foreign) == nil)
  }

  @Test func otherValuesBesideThemComeBackToo() throws {
    let (date, id, url) = (Date(timeIntervalSince1970: 4), UUID(), URL(filePath: "/a b"))
    let read = try #require(
      try savedAndRead([true, 1, date, id, url, Data([7])] as [Any]) as? [Any])
    #expect(read[0] as? Bool == true && read[1] as? Int == 1 && read[2] as? Date == date)
    #expect(read[3] as? UUID == id && read[4] as? URL == url && read[5] as? Data == Data([7]))
  }
}
