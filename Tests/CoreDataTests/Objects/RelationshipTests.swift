import Pith
import Testing

@MainActor struct RelationshipTests {
  @Test func aLongRelationshipHoldsAMemberOnceHoweverOftenItJoins() throws {
    let stack = try Stack()
    let author = stack.context.author("Ann")
    let all = (0..<40).map { stack.context.book("\($0)", by: author) }
    #expect(author.books?.count == 40)
    // A primitive setter leaves the other end alone, so that end is told twice.
    all[39].setPrimitiveValue(nil, forKey: "author")
    all[39].author = author
    #expect(author.objectIDs(forRelationshipNamed: "books").count == 40)
    all[39].author = nil
    #expect(author.objectIDs(forRelationshipNamed: "books") == all.prefix(39).map(\.objectID))
  }

  /// Owners that lie close together are read by a scan, which passes over the others.
  @Test(arguments: [2, 10], [false, true])
  func aPrefetchGivesEachOwnerItsOwnMembers(step: Int, inPostgreSQL: Bool) throws {
    let stack = try Stack(inPostgreSQL: inPostgreSQL)
    for number in 0..<40 {
      stack.context.book("\(number)", pages: Int16(number % step)).addToTags(
        stack.context.tag("\(number)"))
    }
    try stack.context.save()
    let (context, request) = (stack.newContext(), books("pages == 0"))
    request.relationshipKeyPathsForPrefetching = ["tags"]
    let found = try context.fetch(request)
    #expect(found.count == 40 / step && found.allSatisfy { $0[labels: "tags"] == [$0.label] })
    #expect(context.registeredObjects.count == 2 * found.count)
  }

  @Test func eitherEndUpdatesTheOther() throws {
    let stack = try Stack()
    let context = stack.context
    let (ann, bob, tag, portrait) = (
      context.author("Ann"), context.author("Bob"), context.tag("t"), Portrait(context: context)
    )
    let book = context.book("A", by: ann)
    bob.addToBooks(book)
    tag.addToBooks(book)
    ann.portrait = portrait
    portrait.author = bob
    #expect(ann.books?.count == 0 && book.author === bob && book.tags?.contains(tag) == true)
    #expect(ann.portrait == nil && bob.portrait === portrait)
    try context.save()
    #expect(try stack.problems() == [])

    book.mutableSetValue(forKey: "tags").remove(tag)
    #expect(tag.books?.count == 0)
    try context.save()
    #expect(try stack.sql("SELECT count(*) FROM Z_2TAGS") == ["0"])
  }

  @Test func aToManyDeclaredAsMutableIsLive() throws {
    let stack = try Stack()
    let (book, shelf) = (stack.context.book("A"), Shelf(context: stack.context))
    let tags: NSMutableSet = book[managed: "tags"]
    let books: NSMutableOrderedSet? = shelf[managed: "books"]
    tags.add(stack.context.tag("t"))
    books?.add(book)
    try stack.context.save()
    let stored = try stack.sql("SELECT ZSHELF FROM ZBOOK")
    #expect(book[labels: "tags"] == ["t"] && book.shelf === shelf && stored == ["1"])
  }

  @Test func orderIsKept() throws {
    let stack = try Stack()
    let shelf = Shelf(context: stack.context)
    let all = ["C", "A", "B", "D"].map { stack.context.book($0) }
    shelf.books = NSOrderedSet(array: Array(all[..<3]))
    func expect(_ titles: [String]) throws {
      #expect(shelf[labels: "books"] == titles)
      try stack.context.save()
      let other = stack.newContext()
      #expect(try other.own(shelf)[labels: "books"] == titles)
    }
    try expect(["C", "A", "B"])
    #expect(try stack.sql("SELECT Z_FOK_SHELF FROM ZBOOK") == ["2048", "3072", "4096", ""])
    shelf.insertIntoBooks(all[3], at: 1)
    try expect(["C", "D", "A", "B"])
    shelf.mutableOrderedSetValue(forKey: "books").moveObjects(at: [0], to: 3)
    shelf.removeFromBooks(at: 0)
    try expect(["A", "B", "C"])
    all[1].shelf = nil
    all[1].shelf = shelf
    try expect(["B", "C", "A"])
  }

  @Test func anotherInstanceOfTheOwnerRemovesNothing() throws {
    let stack = try Stack()
    let (context, other, stale) = (stack.context, stack.newContext(), Shelf(context: stack.context))
    context.book("A").shelf = stale
    try context.save()
    let foreign = try #require(other.object(with: stale.objectID) as? Shelf)
    for shelf in [stale, foreign] {
      context.reset()
      shelf.removeFromBooks(try context.fetch(books())[0])
      #expect(!context.hasChanges && !other.hasChanges)
    }
  }

  private func family(rule: String, required: Bool = false) throws -> (
    Stack, NSManagedObject, NSManagedObject
  ) {
    let stack = try Stack(
      model(
        entity(
          "Parent", with: attribute("name"),
          toMany("children", "Child", inverse: "parent", rule: rule)),
        entity(
          "Child", with: attribute("name"),
          toOne("parent", "Parent", inverse: "children", required: required))))
    let parent = stack.context.make("Parent")
    let child = stack.context.make("Child", ["parent": parent])
    try stack.context.save()
    stack.context.delete(parent)
    return (stack, parent, child)
  }

  @Test func nullifyUnlinksAndARequiredLinkMustBeMended() throws {
    let (stack, _, child) = try family(rule: "Nullify", required: true)
    #expect(try failure { try stack.context.save() }.code == 1570)
    child.setValue(stack.context.make("Parent"), forKey: "parent")
    try stack.context.save()
    #expect(try stack.sql("SELECT ZPARENT FROM ZCHILD") == ["2"])
  }

  @Test(arguments: [false, true]) func aDeletedObjectLeavesBothEndsOfAManyToMany(isEdited: Bool)
    throws
  {
    let stack = try Stack(
      model(
        entity(
          "Person", with: attribute("name"),
          toMany("follows", "Person", inverse: "fans", "ordered='YES'"),
          toMany("fans", "Person", inverse: "follows"))))
    let context = stack.context
    let people = ["A", "B", "C"].map { context.make("Person", ["name": $0]) }
    for person in people {
      person.setValue(NSOrderedSet(array: people.reversed()), forKey: "follows")
    }
    try context.save()
    func links() -> [String] {
      people.map { ($0[labels: "follows"] + ["/"] + $0[labels: "fans"]).joined() }
    }
    func deleteB() {
      if isEdited { people[1].mutableSetValue(forKey: "fans").remove(people[0]) }
      context.delete(people[1])
      context.processPendingChanges()
    }

    deleteB()
    #expect(links() == ["CA/AC", "/", "CA/AC"])
    context.rollback()
    #expect(links() == ["CBA/ABC", "CBA/ABC", "CBA/ABC"])
    deleteB()
    try context.save()
    let reader = stack.newContext()
    #expect(try reader.own(people[0])[labels: "follows"] == ["C", "A"])
    #expect(try stack.problems() == [])
  }

  @Test func cascadeDeletesWhenChangesAreProcessed() throws {
    let (stack, _, child) = try family(rule: "Cascade")
    stack.context.propagatesDeletesAtEndOfEvent = false
    stack.context.processPendingChanges()
    #expect(!child.isDeleted)
    stack.context.propagatesDeletesAtEndOfEvent = true
    stack.context.processPendingChanges()
    #expect(child.isDeleted)
    try stack.context.save()
    #expect(try stack.sql("SELECT count(*) FROM ZCHILD") == ["0"])
  }

  @Test func noActionLeavesTheLink() throws {
    let (stack, parent, child) = try family(rule: "No Action")
    try stack.context.save()
    #expect(child[object: "parent"] === parent)
    #expect(try stack.sql("SELECT ZPARENT FROM ZCHILD") == ["1"])
  }

  @Test func denyFailsTheSaveUntilTheRelationshipIsEmpty() throws {
    let (stack, parent, child) = try family(rule: "Deny")
    #expect(parent.isDeleted)
    #expect(try failure { try stack.context.save() }.code == 1600)
    stack.context.delete(child)
    try stack.context.save()
    #expect(try stack.sql("SELECT count(*) FROM ZPARENT") == ["0"])
  }

  @Test func relationshipsWithoutAnInverseOrWithThemselvesAsOne() throws {
    let stack = try Stack(
      model(
        entity(
          "Person", with: attribute("name"),
          toMany("pets", "Pet", rule: "Cascade", "ordered='YES'"),
          toMany("friends", "Person", inverse: "friends")),
        entity("Pet", with: attribute("name"))))
    let context = stack.context
    let (ann, bob) = (
      context.make("Person", ["name": "Ann"]), context.make("Person", ["name": "Bob"])
    )
    ann.setValue(
      NSOrderedSet(array: ["Rex", "Fig"].map { context.make("Pet", ["name": $0]) }), forKey: "pets")
    ann.mutableSetValue(forKey: "friends").add(bob)
    try context.save()
    #expect(try stack.sql("SELECT Z1PETS FROM ZPET") == ["1", "1"])

    let other = stack.newContext()
    #expect(
      try other.own(ann)[labels: "pets"] == ["Rex", "Fig"]
        && other.own(bob)[labels: "friends"] == ["Ann"])
    other.delete(try other.own(ann))
    try other.save()
    #expect(
      try stack.sql("SELECT count(*) FROM ZPET UNION ALL SELECT count(*) FROM Z_1FRIENDS") == [
        "0", "0",
      ])
  }

  @Test func derivedAttributesFollowSaves() throws {
    func derived(_ name: String, _ type: String, _ expression: String) -> String {
      attribute(name, type, "derived='YES' derivationExpression='\(expression)'")
    }
    let stack = try Stack(
      model(
        entity(
          "List", with: attribute("name"), derived("size", "Integer 64", "items.@count"),
          derived("plain", "String", "canonical:(name)"),
          derived("touched", "Date", "now()"), toMany("items", "Item", inverse: "list")),
        entity(
          "Item", with: derived("listName", "String", "list.name"),
          toOne("list", "List", inverse: "items"))))
    let list = stack.context.make("List", ["name": "Été"])
    let items = (0..<2).map { _ in stack.context.make("Item", ["list": list]) }
    try stack.context.save()
    #expect(
      list[number: "size"] == 2 && list[text: "plain"] == "ete"
        && list.value(forKey: "touched") is Date)
    list.setValue("Hiver", forKey: "name")
    stack.context.delete(items[0])
    try stack.context.save()
    #expect(
      list[number: "size"] == 1 && items[1][text: "listName"] == "Hiver"
        && !stack.context.hasChanges)
  }

  @Test func fetchedPropertiesRunTheirRequest() throws {
    let fetched =
      "<fetchedProperty name='namesakes'><fetchRequest name='r' entity='Person' predicateString='name == $FETCH_SOURCE.name AND SELF != $FETCH_SOURCE'/></fetchedProperty>"
    let stack = try Stack(model(entity("Person", with: attribute("name"), fetched)))
    let people = ["Ann", "Ann", "Bob"].map { stack.context.make("Person", ["name": $0]) }
    #expect(people[0].value(forKey: "namesakes") as? [NSManagedObject] == [people[1]])
  }

  @Test func aFetchedPropertyFollowsItsUserInfo() throws {
    let fetched =
      "<fetchedProperty name='found'><fetchRequest name='r' entity='Person' predicateString='name == $FETCHED_PROPERTY.userInfo.search'/></fetchedProperty>"
    let stack = try Stack(model(entity("Person", with: attribute("name"), fetched)))
    let people = ["Ann", "Bob"].map { stack.context.make("Person", ["name": $0]) }
    let property = try #require(people[0].entity.propertiesByName["found"])
    for person in people {
      property.userInfo = ["search": try #require(person[text: "name"])]
      #expect(people[0].value(forKey: "found") as? [NSManagedObject] == [person])
    }
  }
}
