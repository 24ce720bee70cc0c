import Pith
import Testing

@MainActor struct ConflictTests {
  let stack: Stack
  let other: NSManagedObjectContext
  var context: NSManagedObjectContext { stack.context }

  init() throws {
    stack = try Stack()
    other = stack.newContext()
  }

  /// Both change the title; only this context changes the pages, and only the other the sales.
  private func contested() throws -> Book {
    let book = context.book("old", pages: 1)
    try context.save()
    let theirs = try other.own(book)
    (theirs.title, theirs.sales) = ("theirs", 9)
    try other.save()
    (book.title, book.pages) = ("mine", 2)
    return book
  }

  @Test func byDefaultAStaleObjectFailsTheSave() throws {
    let book = try contested()
    let error = try failure { try context.save() }
    let conflict = try #require(
      (error.userInfo[NSPersistentStoreSaveConflictsErrorKey] as? [NSMergeConflict])?.first)
    #expect(
      error.code == 133_020 && conflict.sourceObject === book && conflict.newVersionNumber == 2)
    #expect(
      conflict.persistedSnapshot?["title"] as? String == "theirs" && book.title == "mine"
        && context.hasChanges)
  }

  @Test func unchangedObjectsAreCheckedOnlyOnRequest() throws {
    let book = try contested()
    context.rollback()
    context.tag("a")
    try context.save()
    context.detectConflicts(for: book)
    context.tag("b")
    #expect(try failure { try context.save() }.code == 133_020)
  }

  @Test(arguments: [
    (NSMergePolicy.mergeByPropertyObjectTrump, "mine|2|9"),
    (.mergeByPropertyStoreTrump, "theirs|2|9"),
    (.overwrite, "mine|2|0"), (.rollback, "theirs|1|9"),
  ])
  func versionConflicts(policy: NSMergePolicy, row: String) throws {
    let book = try contested()
    context.mergePolicy = policy
    try context.save()
    #expect(try stack.sql("SELECT ZTITLE, ZPAGES, ZSALES FROM ZBOOK") == [row])
    #expect("\(book.label)|\(book.pages)|\(book.sales)" == row && !context.hasChanges)
  }

  @Test(arguments: [(NSMergePolicy.mergeByPropertyObjectTrump, [String]()), (.overwrite, ["mine"])])
  func editingADeletedRow(policy: NSMergePolicy, titles: [String]) throws {
    let book = try contested()
    other.delete(try other.own(book))
    try other.save()
    #expect(
      try failure { try context.save() }.localizedDescription.contains("deleted by someone else"))
    context.mergePolicy = policy
    try context.save()
    #expect(try other.titles() == titles)
  }

  @Test func twoContextsAddingToOneRelationshipBothWin() throws {
    let ann = context.author("Ann")
    try context.save()
    other.book("B", by: try other.own(ann))
    context.book("A", by: ann)
    try other.save()
    try context.save()
    #expect(try context.titles(books("author == %@", ann)) == ["A", "B"])
  }

  @Test func aDeletionNeverStrandsAMemberThatItHasNotSeen() throws {
    let shelf = Shelf(context: context)
    try context.save()
    context.delete(shelf)
    context.processPendingChanges()
    other.book("late").shelf = try other.own(shelf)
    try other.save()
    #expect(try failure { try context.save() }.code == 133_020)
    context.mergePolicy = NSMergeByPropertyObjectTrumpMergePolicy
    try context.save()
    #expect(try stack.sql("SELECT count(*) FROM ZBOOK") == ["0"])
  }

  @Test func aDuplicateFailsEverySaveUntilItIsMended() throws {
    let stored = context.tag("a")
    try context.save()
    let (duplicate, book) = (context.tag("a"), context.book("A"))
    for _ in 0..<2 {
      let error = try failure { try context.save() }
      let conflict = try #require(
        (error.userInfo["conflictList"] as? [NSConstraintConflict])?.first)
      #expect(
        error.code == 133_021 && conflict.databaseObject === stored
          && conflict.conflictingObjects == [duplicate])
      #expect(error.localizedDescription == "There is already a Tag with name 'a'.")
      #expect(try other.titles() == [] && book.objectID.isTemporaryID)
    }
    duplicate.name = "b"
    try context.save()
  }

  @Test func versionConflictsComeFirstAndALocalClashHasNoDatabaseObject() throws {
    _ = try contested()
    context.tag("a")
    context.tag("a")
    #expect(try failure { try context.save() }.code == 133_020)
    context.refreshAllObjects()
    let conflicts =
      try failure { try context.save() }.userInfo["conflictList"] as? [NSConstraintConflict]
    #expect(
      conflicts?.first?.databaseObject == nil && conflicts?.first?.conflictingObjects.count == 2)
  }

  @Test(arguments: [
    (NSMergePolicy.mergeByPropertyObjectTrump, "blue|", ["A", "B"]),
    (.overwrite, "blue|", ["A", "B"]),
    (.mergeByPropertyStoreTrump, "red|kept", ["A", "B"]), (.rollback, "red|kept", ["A"]),
  ])
  func uniquenessConflicts(policy: NSMergePolicy, row: String, titles: [String]) throws {
    let stored = other.tag("a")
    (stored.colour, stored.note) = ("red", "kept")
    stored.addToBooks(other.book("A"))
    try other.save()
    let duplicate = context.tag("a")
    duplicate.colour = "blue"
    duplicate.addToBooks(context.book("B"))
    context.mergePolicy = policy
    try context.save()
    #expect(try stack.sql("SELECT ZCOLOUR, ZNOTE FROM ZTAG") == [row])
    #expect(try context.titles(books("ANY tags.name == 'a'")) == titles && stack.problems() == [])
  }

  @Test func twoRowsCanSwapUniqueValues() throws {
    let tags = [context.tag("a"), context.tag("b")]
    try context.save()
    (tags[0].name, tags[1].name) = ("b", "a")
    try context.save()
    #expect(try stack.sql("SELECT ZNAME FROM ZTAG ORDER BY Z_PK") == ["b", "a"])
  }

  @Test(arguments: [false, true])
  func aChildFollowsADuplicateIntoANewSurvivor(holdsSurvivor: Bool) throws {
    let parent = stack.newContext()
    parent.mergePolicy = NSMergePolicy.mergeByPropertyObjectTrump
    let (survivor, duplicate) = (parent.tag("twice"), parent.tag("twice"))
    let child = stack.newContext(parent: parent)
    let held = try (holdsSurvivor ? [survivor, duplicate] : [duplicate]).map(child.own)
    try parent.save()
    #expect(try child.own(survivor) === held[0])
    for tag in held {
      child.refresh(tag, mergeChanges: true)
      #expect(tag.objectID == survivor.objectID && !tag.isDeleted)
    }
  }

  @Test func aWatchedObjectThatWasNeverSavedMayBeDeleted() throws {
    let draft = context.book("draft")
    context.detectConflicts(for: draft)
    context.delete(draft)
    context.book("kept")
    try context.save()
    #expect(try other.titles() == ["kept"])
  }
}
