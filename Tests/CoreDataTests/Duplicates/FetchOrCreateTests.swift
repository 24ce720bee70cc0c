import Pith
import Testing

@MainActor struct FetchOrCreateTests {
  let stack: Stack
  let other: NSManagedObjectContext
  var context: NSManagedObjectContext { stack.context }

  init() throws {
    stack = try Stack()
    other = stack.newContext()
  }

  private func tag(_ name: String, in context: NSManagedObjectContext, colour: String? = nil) throws
    -> Tag
  {
    try context.fetchOrCreate(Tag.self, matching: ["name": name]) { $0.colour = colour }
  }

  @Test func onlyAClashOnTheSoughtValuesIsARace() throws {
    let stack = try Stack(
      model(
        entity("User", with: attribute("name"), attribute("email"), unique("name"), unique("email"))
      ))
    stack.context.make("User", ["name": "Ann", "email": "a"])
    try stack.context.save()
    let bob = try stack.context.fetchOrCreate(entityName: "User", matching: ["name": "Bob"]) {
      $0.setValue("a", forKey: "email")
    }
    #expect(try failure { try stack.context.save() }.code == 133_021)
    bob.setValuesForKeys(["name": "Ann", "email": "b"])
    #expect(try failure { try stack.context.save() }.code == 133_021)
    #expect(
      try failure {
        try stack.context.fetchOrCreate(entityName: "User", matching: ["name": NSNull()])
      }.localizedDescription.contains("nil"))
  }

  @Test func aRealDuplicateFailsTheSaveBeforeARaceIsSettled() throws {
    let mine = try tag("t", in: context)
    other.tag("t")
    try other.save()
    context.author("Ann")
    context.author("Ann")
    #expect(try failure { try context.save() }.code == 133_021)
    #expect(mine.isInserted && mine.objectID.isTemporaryID)
  }

  @Test func observersMayWriteWhileARaceIsSettled() throws {
    let (context, other) = (context, other)
    _ = try tag("t", in: context)
    other.tag("t")
    try other.save()
    context.processPendingChanges()
    let inbox = Inbox(.NSManagedObjectContextObjectsDidChange, from: context) {
      other.book("by an observer")
      try? other.save()
    }
    try context.save()
    #expect(try inbox.notifications.count == 1 && context.titles() == ["by an observer"])
  }

  @Test func itFindsSavedAndUnsavedObjects() throws {
    let made = try (0..<40).map { try tag("t\($0)", in: context, colour: "red") }
    made[7].name = "renamed"
    #expect(try tag("renamed", in: context) === made[7] && tag("t8", in: context) === made[8])
    #expect(try tag("t7", in: context) !== made[7])
    try context.save()
    #expect(try tag("t8", in: other, colour: "blue").colour == "red" && !other.hasChanges)
  }

  @Test func itNeedsAConstraint() throws {
    let error = try failure { try context.fetchOrCreate(Book.self, matching: ["title": "A"]) }
    #expect(
      error.localizedDescription.contains("no uniqueness constraint on title")
        && !context.hasChanges)
  }

  @Test(arguments: [false, true])
  func theLoserOfARaceAdoptsTheStoredRow(hasSeenTheWinner: Bool) throws {
    let (mine, theirs) = (
      try tag("t", in: context, colour: "blue"), try tag("t", in: other, colour: "red")
    )
    mine.note = "mine"
    mine.addToBooks(context.book("A"))
    theirs.addToBooks(other.book("B"))
    try other.save()
    let seen = hasSeenTheWinner ? try context.fetch(books("title == 'B'")) : []
    #expect(seen.allSatisfy { $0.tags?.count == 1 })
    try context.save()

    #expect(
      mine.objectID == theirs.objectID && mine.colour == "red"
        && mine[labels: "books"] == ["A", "B"])
    #expect(try context.all("Tag") == [mine] && seen.allSatisfy { $0[members: "tags"] == [mine] })
    #expect(
      try stack.sql("SELECT ZCOLOUR, ZNOTE FROM ZTAG") == ["red|mine"] && stack.problems() == [])
  }

  @Test func aRaceOnBothAParentAndItsChild() throws {
    let stack = try Stack(
      model(
        entity(
          "List", with: attribute("name"), toMany("items", "Item", inverse: "list"), unique("name")),
        entity(
          "Item", with: attribute("name"), toOne("list", "List", inverse: "items"),
          unique("list", "name"))))
    let contexts = [stack.newContext(), stack.newContext()]
    // Objects do not keep their context alive, and an optimised build frees an array early.
    defer { withExtendedLifetime(contexts) {} }
    let lists = try zip(contexts, ["eggs", "rice"]).map { context, extra in
      let list = try context.fetchOrCreate(entityName: "List", matching: ["name": "Shop"])
      for name in ["milk", extra] {
        _ = try context.fetchOrCreate(entityName: "Item", matching: ["list": list, "name": name])
      }
      return list
    }
    for context in contexts { try context.save() }
    #expect(lists[1][labels: "items"] == ["eggs", "milk", "rice"])
    #expect(try stack.sql("SELECT count(*) FROM ZITEM") == ["3"] && stack.problems() == [])
  }

  @Test func twoChildrenOfOneParentEndWithOneRow() throws {
    let children = [stack.newContext(parent: context), stack.newContext(parent: context)]
    let tags = try children.map { try tag("t", in: $0) }
    for (child, tag) in zip(children, tags) {
      tag.addToBooks(child.book("A"))
      try child.save()
    }
    try context.save()
    #expect(
      try stack.sql("SELECT count(*) FROM ZTAG UNION ALL SELECT count(*) FROM Z_2TAGS") == [
        "1", "2",
      ])
  }

  @Test func mergingDuplicatesMovesEveryRelationship() throws {
    let copies = [
      context.book("A"), context.book("A", by: context.author("Ann")), context.book("A"),
      context.book(nil), context.book(nil),
    ]
    let shelf = Shelf(context: context)
    (shelf.favourite, copies[2].rating) = (copies[1], 4)
    context.tag("x").addToBooks(NSSet(array: [copies[0], copies[1]]))
    context.tag("y").addToBooks(copies[2])
    try context.save()

    #expect(try context.duplicates(Book.fetchRequest(), by: ["title"]) == [Array(copies[..<3])])
    #expect(try context.mergeDuplicates(Book.fetchRequest(), by: ["title"]) == 2)
    try context.save()
    let kept = try other.own(copies[0])
    #expect(kept[labels: "tags"] == ["x", "y"] && kept.author?.name == "Ann" && kept.rating == 4)
    #expect(
      try other.own(shelf).favourite === kept && other.titles() == ["nil", "nil", "A"]
        && stack.problems() == [])
  }
}
