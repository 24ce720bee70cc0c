import Pith
import Testing

/// What every kind of store does with rows. The property tests of fetches and graphs run on more
/// than one kind too.
@MainActor struct RowConformanceTests {
  @Test(arguments: StoreKind.allCases) func aGraphComesBackAsItWasSaved(kind: StoreKind) throws {
    let stack = try Stack(kind)
    let (context, shelf) = (stack.context, Shelf(context: stack.context))
    let (ann, tag) = (context.author("Ann"), context.tag("t"))
    for title in ["C", "A", "B"] { shelf.addToBooks(context.book(title, by: ann)) }
    let comic = Comic(context: context)
    (comic.title, comic.artist, comic.keywords, comic.mood) = ("D", "Art", ["x"], "transient")
    comic.addToTags(tag)
    try context.save()

    let other = stack.newContext()
    #expect(try other.own(shelf)[labels: "books"] == ["C", "A", "B"])
    #expect(try other.own(ann)[labels: "books"] == ["A", "B", "C"])
    let read = try #require(other.own(tag)[members: "books"].first as? Comic)
    #expect(read.artist == "Art" && read.keywords == ["x"] && read.mood == nil)
    #expect(try other.titles(books("author.name == 'Ann' AND title > 'A'")) == ["B", "C"])
    #expect(try other.count(for: books("ANY tags.name == 't'")) == 1)
  }

  /// Up to a certain size a row is read as one piece, and a key may be the first thing not to fit.
  @Test(arguments: StoreKind.allCases) func rowsOfEverySizeComeBackWhole(kind: StoreKind) throws {
    let stack = try Stack(kind)
    let (ann, lengths) = (stack.context.author("Ann"), Array(780...900) + [5000])
    for length in lengths {
      let comic = Comic(context: stack.context)
      (comic.artist, comic.title) = (String(repeating: "a", count: length), "Title \(length)")
      (comic.author, comic.weight, comic.cover) = (ann, 0.1, Data([1, 2]))
    }
    try stack.context.save()

    stack.context.reset()
    let read = try stack.context.fetch(NSFetchRequest<Comic>(entityName: "Comic"))
    #expect(read.map(\.artist?.count) == lengths)
    #expect(read.map(\.title) == lengths.map { "Title \($0)" })
    #expect(read.allSatisfy { $0.author?.name == "Ann" && $0.shelf == nil })
    #expect(read.allSatisfy { $0.weight == 0.1 && $0.cover == Data([1, 2]) })
  }

  @Test(arguments: StoreKind.allCases) func sharedMembersArePrefetchedAndUnlinked(kind: StoreKind)
    throws
  {
    let stack = try Stack(kind)
    let (context, shelf) = (stack.context, Shelf(context: stack.context))
    let tags = ["a", "b", "c"].map(context.tag)
    for number in 0..<70 {
      let book = number % 2 == 0 ? Book(context: context) : Comic(context: context)
      (book.title, book.shelf) = ("\(100 + number)", number < 68 ? shelf : nil)
      tags[(number % 3)...].forEach(book.addToTags)
    }
    try context.save()

    let (reader, request) = (stack.newContext(), Tag.fetchRequest())
    request.relationshipKeyPathsForPrefetching = ["books.tags"]
    let read = try reader.fetch(request)
    #expect(read.map { $0[labels: "books"] } == tags.map { $0[labels: "books"] })
    #expect(read[2][members: "books"].count { $0 is Comic } == 35)
    let deleter = stack.newContext()
    deleter.delete(try deleter.own(shelf))
    try deleter.save()
    let remaining = try stack.elsewhere { try $0.all("Tag").map { $0[labels: "books"] } }
    #expect(remaining == [["169"], ["169"], ["168", "169"]])
    if kind != .memory { #expect(try stack.problems() == []) }
  }

  @Test(arguments: StoreKind.allCases) func windowsAndProjections(kind: StoreKind) throws {
    let stack = try Stack(kind)
    try stack.saveBooks("D", "B", "A", "C")
    let request = books()
    (request.fetchOffset, request.fetchLimit) = (1, 2)
    #expect(try stack.context.titles(request) == ["B", "C"])
    let columns = request.cast(to: NSDictionary.self)
    (columns.resultType, columns.propertiesToFetch) = (.dictionaryResultType, ["title"])
    #expect(try stack.context.fetch(columns).map { $0["title"] as? String } == ["B", "C"])
  }

  @Test(arguments: StoreKind.allCases) func aStaleRowIsAConflict(kind: StoreKind) throws {
    let stack = try Stack(kind)
    let book = stack.context.book("A")
    try stack.context.save()
    let rival = stack.newContext()
    try rival.own(book).pages = 7
    try rival.save()

    book.title = "B"
    stack.context.book("C")
    #expect(try failure { try stack.context.save() }.code == NSManagedObjectMergeError)
    #expect(try stack.storedTitles() == ["A"])
    stack.context.mergePolicy = NSMergePolicy.mergeByPropertyObjectTrump
    try stack.context.save()
    #expect(try stack.storedTitles() == ["B", "C"] && book.pages == 7)
  }

  @Test(arguments: StoreKind.allCases) func uniquenessIsJudgedOnTheOutcome(kind: StoreKind) throws {
    let stack = try Stack(kind)
    let tags = ["a", "b", "c"].map(stack.context.tag)
    try stack.context.save()
    (tags[0].name, tags[1].name, tags[2].name) = ("b", "c", "a")
    try stack.context.save()
    #expect(try stack.newContext().all("Tag").map(\.label) == ["b", "c", "a"])

    tags[0].name = "c"
    #expect(try failure { try stack.context.save() }.code == NSManagedObjectConstraintMergeError)
    #expect(try stack.newContext().all("Tag").map(\.label) == ["b", "c", "a"])
  }

  @Test(arguments: StoreKind.allCases) func theLoserOfARaceAdoptsTheRow(kind: StoreKind) throws {
    let stack = try Stack(kind)
    let contexts = [stack.newContext(), stack.newContext()]
    let tags = try zip(contexts, ["A", "B"]).map { context, title in
      let tag = try context.fetchOrCreate(Tag.self, matching: ["name": "t"])
      tag.addToBooks(context.book(title))
      return tag
    }
    for context in contexts { try context.save() }
    #expect(tags[0].objectID == tags[1].objectID)
    #expect(try stack.context.all("Tag").map { $0[labels: "books"] } == [["A", "B"]])
  }

  @Test(arguments: StoreKind.allCases) func batchRequests(kind: StoreKind) throws {
    let stack = try Stack(kind)
    let (context, shelf) = (stack.context, Shelf(context: stack.context))
    shelf.addToBooks(context.book("shelved", by: context.author("Ann")))
    try context.save()

    try context.execute(NSBatchInsertRequest(entityName: "Book", objects: [["title": "loose"]]))
    let update = NSBatchUpdateRequest(entityName: "Book")
    update.propertiesToUpdate = ["pages": NSExpression(format: "pages + 1")]
    try context.execute(update)
    try context.execute(NSBatchDeleteRequest(objectIDs: [shelf.objectID]))
    let other = stack.newContext()
    #expect(try other.fetch(books()).map { "\($0.label) \($0.pages)" } == ["loose 101"])
    #expect(try other.all("Author")[0][labels: "books"] == [])
  }

  @Test(arguments: StoreKind.allCases) func aLongBatchInsertIsWholeOrAbsent(kind: StoreKind) throws
  {
    let stack = try Stack(kind)
    let rows = (0..<1100).map { ["name": "\($0 % 1099)", "note": "\($0)"] }
    let request = NSBatchInsertRequest(entityName: "Tag", objects: rows)
    #expect(try failure { try stack.context.execute(request) }.code == 133_021)
    #expect(try stack.context.all("Tag") == [])

    stack.context.mergePolicy = NSMergePolicy.mergeByPropertyObjectTrump
    request.objectsToInsert = [rows[0], rows[1], rows[1099]]
    try stack.context.execute(request)
    #expect(try stack.context.all("Tag").map { $0[text: "note"] } == ["1099", "1"])
  }

  @Test(arguments: [StoreKind.file, .dictionary, .postgres])
  func aStoreOutlivesItsCoordinatorUntilItIsDestroyed(kind: StoreKind) throws {
    let stack = try Stack(kind)
    let (coordinator, copy) = (
      stack.container.persistentStoreCoordinator, stack.folder.file("copy")
    )
    stack.store.metadata["owner"] = "Ann"
    try stack.saveBooks("A")
    try coordinator.backUp(stack.store, to: copy)
    try coordinator.destroyPersistentStore(at: stack.url, ofType: kind.type)
    func metadata() throws -> [String: Any] {
      try NSPersistentStoreCoordinator.metadataForPersistentStore(ofType: kind.type, at: stack.url)
    }
    #expect(try failure(metadata).code == CocoaError.fileReadNoSuchFile.rawValue)

    try coordinator.replacePersistentStore(
      at: stack.url, withPersistentStoreFrom: copy, ofType: kind.type)
    #expect(try metadata()["owner"] as? String == "Ann")
    try coordinator.addPersistentStore(
      ofType: kind.type, configurationName: nil, at: stack.url,
      options: [NSReadOnlyPersistentStoreOption: true])
    #expect(try stack.storedTitles() == ["A"])
    #expect(
      try failure { try stack.saveBooks("B") }.code == CocoaError.fileWriteNoPermission.rawValue)
  }
}
