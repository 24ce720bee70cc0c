import Pith
import Testing

@MainActor struct IdentityTests {
  let stack: Stack
  var context: NSManagedObjectContext { stack.context }

  init() throws { stack = try Stack() }

  private func savedID() throws -> NSManagedObjectID {
    let other = stack.newContext()
    let book = other.book("A", pages: 10)
    try other.save()
    return book.objectID
  }

  @Test func oneInstanceForEachRecordInEachContext() throws {
    let book = context.book("A")
    try context.save()
    #expect(try context.fetch(books())[0] === book && context.object(with: book.objectID) === book)
    let other = stack.newContext()
    #expect(try other.own(book) !== book && other.own(book).objectID == book.objectID)
  }

  @Test func temporaryAndPermanentIDs() throws {
    let (first, second) = (context.book("A"), context.book("B"))
    #expect(first.objectID.isTemporaryID && context.object(with: first.objectID) === first)
    try context.obtainPermanentIDs(for: [second])
    let early = second.objectID
    #expect(!early.isTemporaryID && second.isInserted)
    try context.save()
    #expect(!first.objectID.isTemporaryID && second.objectID == early && !second.isInserted)
  }

  @Test func urisLastAcrossLaunches() throws {
    let uri = try savedID().uriRepresentation()
    #expect(uri.path == "/Book/p1" && uri.scheme == "x-coredata")
    let reopened = try Stack(sharing: stack)
    let id = try #require(
      reopened.container.persistentStoreCoordinator.managedObjectID(forURIRepresentation: uri))
    #expect(try reopened.context.existingObject(with: id).label == "A")
    #expect(
      try Stack().container.persistentStoreCoordinator.managedObjectID(forURIRepresentation: uri)
        == nil)
  }

  @Test func lookupsOfAMissingRow() throws {
    let id = try savedID()
    try stack.sql("DELETE FROM ZBOOK")
    #expect(context.registeredObject(for: id) == nil)
    #expect(context.object(with: id).isFault)
    let error = try failure { try context.existingObject(with: id) }
    #expect(error.code == 133_000 && error.domain == NSCocoaErrorDomain)
  }

  @Test func existingObjectIsNoFault() throws {
    #expect(try !context.existingObject(with: savedID()).isFault)
  }

  @Test func unchangedObjectsAreHeldWeakly() throws {
    let id = try savedID()
    weak var object = context.object(with: id)
    #expect(object == nil)
    context.object(with: id).setValue("B", forKey: "title")
    object = context.registeredObject(for: id)
    #expect(object != nil)
    try context.save()
    #expect(object == nil)
    context.retainsRegisteredObjects = true
    object = context.object(with: id)
    #expect(object != nil)
  }

  @Test func aContextTakesItsGraphWithIt() throws {
    weak var author: Author?
    do {
      let other = stack.newContext()
      author = other.book("A", by: other.author("Ann")).author
      #expect(author?.books?.count == 1)
      try other.save()
      #expect(author != nil)
    }
    #expect(author == nil)
  }

  @Test func identityAndFlagsLeaveAFaultUnfired() throws {
    let object = context.object(with: try savedID())
    _ = (
      object.hash, object == object, object.description, object.objectID, object.entity,
      object.managedObjectContext
    )
    #expect(!object.isInserted && !object.isUpdated && !object.isDeleted && object.isFault)
  }

  @Test func aFaultWhoseRowIsGoneReadsAsBlank() throws {
    let book = try #require(context.object(with: savedID()) as? Book)
    try stack.sql("DELETE FROM ZBOOK")
    #expect(book.title == nil && book.pages == 0 && book.isDeleted)
    context.book("B")
    try context.save()
    #expect(try context.titles() == ["B"])
  }

  @Test func everyAttributeTypeRoundTrips() throws {
    let (book, code) = (context.book("a\0b 🚀"), UUID())
    (book.code, book.cover, book.isRead, book.keywords) = (code, Data(), true, ["x", "y"])
    (book.link, book.price, book.rating) = (
      URL(string: "https://example.com/a?b"), NSDecimalNumber(string: "19.99"), 4.5
    )
    (book.published, book.sales, book.weight, book.mood) = (
      Date(timeIntervalSinceReferenceDate: 0.25), .min, 0.1, "glad"
    )
    try context.save()

    let other = stack.newContext()
    let read = try other.own(book)
    #expect(read.title == "a\0b 🚀" && read.code == code && read.cover == Data() && read.isRead)
    #expect(
      read.keywords == ["x", "y"] && read.link == book.link && read.price?.stringValue == "19.99")
    #expect(
      read.rating == 4.5 && read.published == book.published && read.sales == .min
        && read.weight == 0.1)
    #expect(read.mood == nil)
    #expect(
      try other.count(
        for: books("weight == 0.1 AND price == 19.99 AND code == %@", code.uuidString)) == 1)
    #expect(
      try stack.sql("SELECT typeof(ZPRICE), ZPUBLISHED, length(ZCODE), ZISREAD FROM ZBOOK") == [
        "real|0.25|16|1"
      ])
  }
}
