import Pith
import Testing

/// The same attributes, as a class that is written by hand might declare them.
extension Book {
  fileprivate var plainCode: UUID {
    get { self[managed: "code"] }
    set { self[managed: "code"] = newValue }
  }
  fileprivate var plainDate: Date {
    get { self[managed: "published"] }
    set { self[managed: "published"] = newValue }
  }
  fileprivate var plainPages: Int {
    get { self[managed: "pages"] }
    set { self[managed: "pages"] = newValue }
  }
  fileprivate var floatRating: Float {
    get { self[managed: "rating"] }
    set { self[managed: "rating"] = newValue }
  }
}

@MainActor struct DeclaredTypeTests {
  @Test func plainTypesComeBackAndStandInForNil() throws {
    let stack = try Stack()
    let (book, blank) = (stack.context.book("set"), stack.context.book("blank"))
    let (code, date) = (UUID(), Date(timeIntervalSince1970: 5))
    (book.plainCode, book.plainDate, book.plainPages) = (code, date, 7)
    (book.floatRating, book.weight) = (0.5, 0.1)
    try stack.context.save()
    stack.context.refreshAllObjects()
    #expect(book.plainCode == code && book.plainDate == date && book.plainPages == 7)
    #expect(book.rating == 0.5 && book.floatRating == 0.5 && book.weight == 0.1)
    #expect(blank.plainDate.timeIntervalSinceReferenceDate == 0 && blank.floatRating == 0)
    #expect(blank.plainCode.uuidString == "00000000-0000-0000-0000-000000000000")
  }

  @Test(arguments: ["pages", "isRead", "weight", "rating", "price", "keywords"] as [StaticString])
  func aNumberIsAsKeyValueCodingGivesIt(key: StaticString) throws {
    let stack = try Stack()
    let book = stack.context.book("number")
    for number in [NSNumber(value: 0.1), NSNumber(value: true), NSDecimalNumber(value: 7), nil] {
      book[managed: key] = number
      let (typed, untyped) = (book[managed: key] as NSNumber?, book.value(forKey: "\(key)"))
      #expect(typed == untyped as? NSNumber && (typed == nil) == (number == nil))
      #expect(typed?.objCType.pointee == (untyped as? NSNumber)?.objCType.pointee)
    }
    book[managed: key] = NSNumber(value: 1) as NSNumber?
    #expect((book[managed: key] as NSNumber?)?.intValue == 1)
  }

  @Test func anEnumerationIsStoredAsItsRawValue() throws {
    enum Length: Int16 { case unknown, short, long }
    enum Series: String { case tides = "Tides" }
    let stack = try Stack()
    let book = stack.context.book("set")
    (book[managed: "pages"], book[managed: "title"]) = (Length.long, Series.tides)
    try stack.context.save()
    stack.context.refreshAllObjects()
    #expect(book[managed: "pages"] as Length == .long && book[managed: "title"] as Series == .tides)
    #expect(book.pages == 2 && book.title == "Tides" && !book.hasChanges)

    book.setValue(nil, forKey: "pages")
    #expect(book[managed: "pages"] as Length == .unknown)
    book.pages = 9
    #expect(book[managed: "pages"] as Length? == nil)
    book[managed: "keywords"] = Length.short
    #expect(book.value(forKey: "keywords") as? Length == .short)
  }

  @Test func aToOneMayBeDeclaredWithoutAnOptional() throws {
    let stack = try Stack()
    let (book, author) = (stack.context.book("set"), Author(context: stack.context))
    book.author = author
    #expect(book[managed: "author"] as Author === author)
    #expect(book[managed: "author"] as NSManagedObject === author)
  }

  @Test func aToManyTakesAnyCollection() throws {
    let stack = try Stack()
    let (book, tags) = (
      stack.context.book("set"), [stack.context.tag("a"), stack.context.tag("b")]
    )
    let collections: [Any] = [
      NSSet(array: tags), NSMutableArray(array: tags), NSOrderedSet(array: tags), tags as [Any],
    ]
    for collection in collections {
      book.tags = nil
      #expect(book.tags?.count == 0)
      book.setValue(collection, forKey: "tags")
      #expect(book.tags == NSSet(array: tags))
    }
  }

  @Test func aToManyMayBeDeclaredAsASet() throws {
    let stack = try Stack()
    let (book, kept, dropped) = (
      stack.context.book("set"), stack.context.tag("a"), stack.context.tag("b")
    )
    book[managed: "tags"] = Set([kept, dropped])
    book[managed: "tags"] = Set([kept]) as Set?
    #expect(book[managed: "tags"] == Set([kept]))
    #expect(kept.books?.count == 1 && dropped.books?.count == 0)
    book[managed: "tags"] = nil as Set<NSManagedObject>?
    #expect(book.tags?.count == 0 && kept.books?.count == 0)
  }

  @Test func aTransformableKeepsThePlainType() throws {
    let stack = try Stack()
    let book = stack.context.book("count")
    book[managed: "keywords"] = 3
    #expect(book.value(forKey: "keywords").map { type(of: $0) == Int.self } == true)
  }

  @Test func keyPathsNameThem() {
    let paths = [
      NSExpression(forKeyPath: \Book.plainCode), NSExpression(forKeyPath: \Book.plainDate),
      NSExpression(forKeyPath: \Book.plainPages), NSExpression(forKeyPath: \Book.weight),
    ]
    #expect(paths.map(\.keyPath) == ["code", "published", "pages", "weight"])
  }

  @Test(arguments: StoreKind.allCases) func decimalsKeepFifteenDigits(kind: StoreKind) throws {
    let prices = [
      "-12345.6789", "-1", "0", "0.000000000000000000000000000001", "0.00001", "0.1", "19.99",
      "10000", "99999999999.9999", "9223372036854775807", "100000000000000000000000",
    ]
    let stack = try Stack(kind)
    for price in prices { stack.context.book(price).price = NSDecimalNumber(string: price) }
    try stack.context.save()
    stack.context.reset()
    #expect(try stack.context.all("Book").map { ($0 as? Book)?.price?.description } == prices)
    guard kind == .postgres else { return }
    #expect(try stack.sql("SELECT price FROM book ORDER BY price") == prices)
  }
}
