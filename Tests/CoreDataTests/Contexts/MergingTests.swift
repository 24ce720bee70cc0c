import Pith
import Testing

@MainActor struct MergingTests {
  let stack: Stack
  var context: NSManagedObjectContext { stack.context }

  init() throws { stack = try Stack() }

  @Test func aChildSavesIntoItsParentOnly() throws {
    let child = stack.newContext(parent: context)
    let book = child.book("A", by: child.author("Ann"))
    try context.save()
    #expect(try context.titles() == [])

    let inbox = Inbox(.NSManagedObjectContextDidSave, from: child)
    try child.save()
    #expect(inbox[NSInsertedObjectsKey].count == 2 && book.objectID.isTemporaryID)
    #expect(
      try context.titles(books("author.name == 'Ann'")) == ["A"]
        && stack.newContext().titles() == [])

    try context.save()
    #expect(try child.fetch(books())[0] === book && !book.objectID.isTemporaryID)
    book.title = "B"
    try child.save()
    try context.save()
    #expect(try stack.sql("SELECT ZTITLE FROM ZBOOK") == ["B"])
  }

  @Test func aChildSeesItsParentsUnsavedChanges() throws {
    context.book("A", by: context.author("Ann"))
    let grandchild = stack.newContext(parent: stack.newContext(parent: context))
    #expect(try grandchild.fetch(books())[0].author?[labels: "books"] == ["A"])
  }

  @Test func aLoadedObjectFollowsItsParentOnlyIfAsked() async throws {
    let book = context.book("A")
    try context.save()
    let (quiet, merging) = (stack.newContext(parent: context), stack.newContext(parent: context))
    merging.automaticallyMergesChangesFromParent = true
    let copies = [try quiet.own(book), try merging.own(book)]
    book.title = "B"
    try context.save()
    await drainMainQueue()
    #expect(copies.map(\.title) == ["A", "B"])
    withExtendedLifetime([quiet, merging]) {}
  }

  @Test func theViewContextFollowsBackgroundSaves() async throws {
    context.automaticallyMergesChangesFromParent = true
    let ann = context.author("Ann")
    try context.save()
    #expect(ann.books?.count == 0)
    let id = ann.objectID
    try await stack.container.performBackgroundTask { background in
      background.book("A", by: background.object(with: id) as? Author)
      try background.save()
    }
    await drainMainQueue()
    #expect(ann[labels: "books"] == ["A"])
  }

  @Test func aMergeAnnouncesWhatIsInUse() throws {
    let (used, doomed) = (context.book("used"), context.book("doomed"))
    let faultID: NSManagedObjectID
    do {
      let (unused, fault) = (context.book("unused"), context.book("fault"))
      try context.save()
      faultID = fault.objectID
      _ = unused
    }
    let fault = context.object(with: faultID)
    let other = stack.newContext()
    let saves = Inbox(.NSManagedObjectContextDidSave, from: other)
    for book in try other.fetch(books()) {
      if ["doomed", "unused"].contains(book.title) { other.delete(book) } else { book.pages = 5 }
    }
    other.book("new")
    try other.save()

    used.title = "edited"
    context.processPendingChanges()
    let changes = Inbox(.NSManagedObjectContextObjectsDidChange, from: context)
    context.mergeChanges(fromContextDidSave: saves.notifications[0])
    #expect(
      changes[NSInsertedObjectsKey].map(\.label) == ["new"] && changes[NSUpdatedObjectsKey].isEmpty)
    #expect(changes[NSRefreshedObjectsKey] == [used] && changes[NSDeletedObjectsKey] == [doomed])
    #expect(used.pages == 5 && used.title == "edited" && doomed.isDeleted && fault.isFault)
    try context.save()
  }

  @Test func changesAreAnnouncedWhenProcessedNotWhenFetched() throws {
    let (edited, deleted) = (context.book("A"), context.book("B"))
    try context.save()
    let inbox = Inbox(.NSManagedObjectContextObjectsDidChange, from: context)
    edited.pages = 1
    context.delete(deleted)
    let inserted = context.book("C")
    _ = try context.titles()
    #expect(inbox.notifications.isEmpty)
    context.processPendingChanges()
    #expect(inbox.notifications.count == 1 && inbox[NSInsertedObjectsKey] == [inserted])
    #expect(inbox[NSUpdatedObjectsKey] == [edited] && inbox[NSDeletedObjectsKey] == [deleted])
  }

  @Test func willSaveObserversJoinTheSave() throws {
    let context = context
    let willSave = Inbox(.NSManagedObjectContextWillSave, from: context) { context.book("late") }
    let ids = Inbox(NSManagedObjectContext.didSaveObjectIDsNotification, from: context)
    let book = context.book("A")
    try context.save()
    let inserted =
      ids.notifications.first?.userInfo?[NSInsertedObjectIDsKey] as? Set<NSManagedObjectID>
    #expect(
      willSave.notifications[0].userInfo == nil && inserted?.count == 2
        && inserted?.contains(book.objectID) == true)
  }
}
