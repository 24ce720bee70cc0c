import Pith
import Testing

@MainActor struct BatchTests {
  let stack: Stack
  var context: NSManagedObjectContext { stack.context }

  init() throws { stack = try Stack() }

  @Test func anUpdateTouchesNoContextUntilMerged() throws {
    let all = [context.book("A", pages: 1), context.book("B", pages: 2)]
    try context.save()
    let saves = Inbox(.NSManagedObjectContextDidSave, from: context)
    let request = NSBatchUpdateRequest(entityName: "Book")
    request.predicate = NSPredicate(format: "pages > 1")
    request.propertiesToUpdate = [
      "isRead": true, "pages": NSExpression(format: "pages * 10"),
      "sales": NSExpression(forKeyPath: "pages"),
    ]
    request.resultType = .updatedObjectIDsResultType
    let ids = try #require(
      (context.execute(request) as? NSBatchUpdateResult)?.result as? [NSManagedObjectID])
    #expect(ids == [all[1].objectID] && all[1].pages == 2 && saves.notifications.isEmpty)
    NSManagedObjectContext.mergeChanges(
      fromRemoteContextSave: [NSUpdatedObjectsKey: ids], into: [context])
    #expect(all[1].pages == 20 && all[1].sales == 2 && all.map(\.isRead) == [false, true])
  }

  @Test func aDeleteFollowsCascadeAndNullify() throws {
    let (shelf, ann, tag) = (Shelf(context: context), context.author("Ann"), context.tag("t"))
    let (shelved, loose) = (context.book("A", by: ann), context.book("B", by: ann))
    shelved.shelf = shelf
    tag.addToBooks(NSSet(array: [shelved, loose]))
    try context.save()
    #expect(tag.books?.count == 2)

    let request = NSBatchDeleteRequest(fetchRequest: Shelf.fetchRequest())
    request.resultType = .resultTypeObjectIDs
    let ids = (try context.execute(request) as? NSBatchDeleteResult)?.result
    try context.execute(NSBatchDeleteRequest(objectIDs: [ann.objectID]))
    #expect(
      try stack.sql("SELECT ZTITLE, ZAUTHOR FROM ZBOOK") == ["B|"] && stack.problems() == []
        && !shelf.isDeleted)

    NSManagedObjectContext.mergeChanges(
      fromRemoteContextSave: [NSDeletedObjectsKey: ids ?? []], into: [context])
    #expect(
      shelf.isDeleted && shelved.isDeleted && tag[labels: "books"] == ["B"] && !context.hasChanges)
  }

  @Test func aDeleteIgnoresDeny() throws {
    let stack = try Stack(
      model(
        entity("Parent", with: toMany("children", "Child", inverse: "parent", rule: "Deny")),
        entity("Child", with: toOne("parent", "Parent", inverse: "children"))))
    stack.context.make("Child", ["parent": stack.context.make("Parent")])
    try stack.context.save()
    let request = NSBatchDeleteRequest(
      fetchRequest: NSFetchRequest<any NSFetchRequestResult>(entityName: "Parent"))
    request.resultType = .resultTypeCount
    #expect(try (stack.context.execute(request) as? NSBatchDeleteResult)?.result as? Int == 1)
  }

  @Test(arguments: [
    (NSMergePolicy.mergeByPropertyObjectTrump, "a|blue"), (.mergeByPropertyStoreTrump, "a|red"),
  ])
  func anInsertFollowsTheMergePolicy(policy: NSMergePolicy, first: String) throws {
    context.tag("a").colour = "red"
    try context.save()
    let request = NSBatchInsertRequest(
      entityName: "Tag", objects: [["name": "b"], ["name": "a", "colour": "blue"]])
    #expect(try failure { try context.execute(request) }.code == 133_021)
    #expect(try stack.sql("SELECT count(*) FROM ZTAG") == ["1"])
    context.mergePolicy = policy
    try context.execute(request)
    #expect(try stack.sql("SELECT ZNAME, ZCOLOUR FROM ZTAG") == [first, "b|"])
  }

  @Test func anInsertTakesHandlersAndValidates() throws {
    var titles = ["A", "B"]
    let request = NSBatchInsertRequest(
      entity: Book.entity(),
      managedObjectHandler: { object in
        (object as? Book)?.title = titles.popLast()
        return (object as? Book)?.title == nil
      })
    try context.execute(request)
    #expect(try context.fetch(books()).map(\.pages) == [100, 100])
    #expect(
      try failure { try context.execute(NSBatchInsertRequest(entityName: "Tag", objects: [[:]])) }
        .code == 1570)
  }
}
