import Pith
import Testing

@MainActor struct UndoTests {
  let stack: Stack
  let manager = UndoManager()
  var context: NSManagedObjectContext { stack.context }

  init() throws {
    stack = try Stack()
    context.undoManager = manager
  }

  @Test func eachEventIsOneStep() {
    let book = context.book("A")
    context.processPendingChanges()
    (book.title, book.pages) = ("B", 2)
    context.undo()
    #expect(book.title == "A" && book.pages == 100 && manager.canRedo)
    context.redo()
    #expect(book.title == "B" && book.pages == 2)
  }

  @Test func groupsAndDisabledRegistration() {
    let book = context.book("A")
    manager.beginUndoGrouping()
    book.title = "B"
    context.processPendingChanges()
    book.title = "C"
    manager.setActionName("Rename")
    manager.endUndoGrouping()
    manager.disableUndoRegistration()
    book.pages = 2
    manager.enableUndoRegistration()
    #expect(manager.undoActionName == "Rename")
    manager.undo()
    #expect(book.title == "A" && book.pages == 2)
  }

  @Test func aSavedCascadeComesBackWhole() throws {
    let shelf = Shelf(context: context)
    for title in ["B", "C", "A"] { context.book(title).shelf = shelf }
    context.tag("t").addToBooks(try context.fetch(books())[0])
    try context.save()
    let id = shelf.objectID
    context.delete(shelf)
    try context.save()
    context.undo()
    try context.save()

    let other = stack.newContext()
    #expect(try other.existingObject(with: id)[labels: "books"] == ["B", "C", "A"])
    #expect(try other.titles(books("ANY tags.name == 't'")) == ["A"] && stack.problems() == [])
  }

  @Test func aTargetThatWasNeverReadComesBackAsItWas() throws {
    let stack = try Stack(
      model(entity("Note", with: attribute("title"), toOne("next", "Note"))))
    let context = stack.context
    context.make("Note", ["title": "A", "next": context.make("Note", ["title": "B"])])
    try context.save()
    context.reset()
    context.undoManager = manager
    let request = NSFetchRequest<NSManagedObject>(entityName: "Note")
    request.predicate = NSPredicate(format: "title == 'A'")
    let note = try context.fetch(request)[0]
    note.setValue(nil, forKey: "next")
    try context.save()
    #expect(context.registeredObjects.count == 2)
    context.undo()
    #expect(note.value(forKeyPath: "next.title") as? String == "B")
  }
}
