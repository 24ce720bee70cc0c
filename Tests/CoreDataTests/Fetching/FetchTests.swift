import Pith
import Testing

@MainActor struct FetchTests {
  let stack: Stack
  var context: NSManagedObjectContext { stack.context }

  init() throws {
    stack = try Stack()
    for (title, pages) in [("A", 10), ("B", 20), ("C", 30), ("D", 40)] {
      context.book(title, pages: Int16(pages))
    }
    try context.save()
  }

  private func makeChanges() throws {
    let all = try context.fetch(books())
    all[0].pages = 99
    all[2].pages = 1
    context.delete(all[3])
    context.book("BB", pages: 50)
  }

  @Test func streamingIsNotMisledByItsOwnSaves() throws {
    try makeChanges()
    try context.fetch(books("title == 'B'"))[0].title = "Z"
    var seen: [String] = []
    try context.forEach(books()) { book in
      seen.append(book.label)
      try context.save()
    }
    #expect(seen == ["A", "BB", "C", "Z"])
  }

  @Test func fetchAndCountSeeUnsavedChanges() throws {
    try makeChanges()
    #expect(try context.titles(books("pages >= 20")) == ["A", "B", "BB"])
    #expect(try context.count(for: books("pages >= 20")) == 3)
  }

  @Test func withoutPendingChangesRowsDecideButObjectsKeepTheirValues() throws {
    try makeChanges()
    let request = books("pages >= 20")
    request.includesPendingChanges = false
    #expect(try context.fetch(request).map(\.pages) == [20, 1, 40])
  }

  @Test func dictionariesDescribeOnlyWhatIsSaved() throws {
    try makeChanges()
    let request = books().cast(to: NSDictionary.self)
    request.resultType = .dictionaryResultType
    let rows = try context.fetch(request)
    #expect(rows.map { $0["pages"] as? Int } == [10, 20, 30, 40])
    #expect(rows[0]["author"] == nil && rows[0]["title"] as? String == "A")
  }

  @Test func refetchingKeepsValuesUnlessAskedToRefresh() throws {
    let book = try context.fetch(books())[0]
    try stack.sql("UPDATE ZBOOK SET ZPAGES = 7")
    #expect(try context.fetch(books())[0] === book)
    _ = book.pages
    try stack.sql("UPDATE ZBOOK SET ZPAGES = 8")
    #expect(try context.fetch(books())[0].pages == 7)
    let request = books()
    request.shouldRefreshRefetchedObjects = true
    #expect(try context.fetch(request)[0].pages == 8)
  }

  @Test func fetchedObjectsAreFaultsThatReadTheFetchedRow() throws {
    let fetched = try stack.newContext().retaining { try $0.fetch(books()) }
    #expect(fetched.objects.allSatisfy { $0.isFault })
    try stack.sql("UPDATE ZBOOK SET ZPAGES = 7")
    #expect(fetched.objects[0].pages == 10 && !fetched.objects[0].isFault)

    let request = books()
    request.returnsObjectsAsFaults = false
    #expect(try context.fetch(request).allSatisfy { !$0.isFault })
  }

  @Test func aPageIsAPageOfTheMergedResults() throws {
    let request = books()
    request.fetchOffset = 4
    #expect(try context.titles(request) == [])
    try makeChanges()
    (request.fetchOffset, request.fetchLimit) = (1, 2)
    #expect(try context.titles(request) == ["B", "BB"])
    #expect(try context.count(for: request) == 2)
  }

  @Test func batchSizeFixesIdentitiesAndLoadsValuesLater() throws {
    let request = books()
    request.fetchBatchSize = 2
    let fetched = try context.fetch(request)
    #expect(fetched[0].pages == 10)
    try stack.sql("UPDATE ZBOOK SET ZPAGES = 7")
    #expect(fetched.map(\.pages) == [10, 20, 7, 7])
  }

  @Test func countAndIDResults() throws {
    let extra = context.book("E")
    let request = books().cast(to: (any NSFetchRequestResult).self)
    request.resultType = .countResultType
    #expect(try context.fetch(request) as? [NSNumber] == [5])
    request.resultType = .managedObjectIDResultType
    #expect(try context.fetch(request).last as? NSManagedObjectID == extra.objectID)
  }

  @Test func aggregatesGroupsAndDistinct() throws {
    let ann = context.author("Ann")
    for book in try context.fetch(books("pages < 35")) { book.author = ann }
    try context.save()
    let total = NSExpressionDescription()
    total.name = "total"
    total.expression = NSExpression(
      forFunction: "sum:", arguments: [NSExpression(forKeyPath: "pages")])
    total.expressionResultType = .integer64AttributeType

    let request = NSFetchRequest<NSDictionary>(entityName: "Book")
    request.resultType = .dictionaryResultType
    request.propertiesToFetch = [total]
    #expect(try context.fetch(request).map { $0["total"] as? Int } == [100])

    request.propertiesToFetch = ["author", "author.name", total]
    request.propertiesToGroupBy = ["author"]
    request.sortDescriptors = [NSSortDescriptor(key: "total", ascending: false)]
    let groups = try context.fetch(request)
    #expect(groups.map { $0["total"] as? Int } == [60, 40])
    #expect(groups[0]["author"] as? NSManagedObjectID == ann.objectID)
    request.havingPredicate = NSPredicate(format: "$total > 50")
    #expect(try context.fetch(request).map { $0["author.name"] as? String } == ["Ann"])

    let names = NSFetchRequest<NSDictionary>(entityName: "Book")
    (names.resultType, names.propertiesToFetch, names.returnsDistinctResults) = (
      .dictionaryResultType, ["author.name"], true
    )
    #expect(try context.fetch(names).count == 2)
  }

  @Test func prefetchingReadsRelationshipsUpFront() throws {
    try context.fetch(books())[0].author = context.author("Ann")
    try context.fetch(books())[0].addToTags(context.tag("old"))
    try context.save()
    let other = stack.newContext()
    let request = books("title == 'A'")
    request.relationshipKeyPathsForPrefetching = ["author", "tags"]
    let book = try other.fetch(request)[0]
    try stack.sql("DELETE FROM ZAUTHOR; DELETE FROM ZTAG")
    #expect(book.author?.name == "Ann" && book[labels: "tags"] == ["old"])
  }

  @Test func subentitiesAreIncludedUnlessLeftOut() throws {
    Comic(context: context).title = "Z"
    try context.save()
    #expect(try stack.newContext().fetch(books()).last is Comic)
    #expect(try context.count(for: Comic.fetchRequest() as NSFetchRequest<Comic>) == 1)
    let request = books()
    request.includesSubentities = false
    #expect(try context.count(for: request) == 4)
  }

  @Test func templatesAndExecute() throws {
    let model = stack.container.managedObjectModel
    let request = try #require(
      model.fetchRequestFromTemplate(withName: "LongBooks", substitutionVariables: ["least": 25]))
    #expect(try context.performAndWait { try request.execute() }.count == 2)
    #expect(try failure { try request.execute() }.localizedDescription.contains("perform"))
  }

  @Test func streamingVisitsEachResultAndAllowsSaves() throws {
    context.book("AA")
    var seen: [String] = []
    try context.forEach(books()) { book in
      seen.append(book.title ?? "")
      book.title = "Z" + (book.title ?? "")
      try context.save()
    }
    #expect(seen == ["A", "AA", "B", "C", "D"])
    #expect(context.registeredObjects.isEmpty)
  }
}

extension NSManagedObjectContext {
  /// Results together with their context, which must outlive them.
  func retaining<Objects>(_ fetch: (NSManagedObjectContext) throws -> Objects) rethrows -> (
    objects: Objects, context: NSManagedObjectContext
  ) {
    (try fetch(self), self)
  }
}
