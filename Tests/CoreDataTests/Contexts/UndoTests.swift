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

  @Test func aTargetThatWasNeverReadComesBackAfterItsDeletion() throws {
    context.book("A").shelf = Shelf(context: context)
    try context.save()
    context.reset()
    let book = try context.fetch(books())[0]
    book.shelf = nil
    try context.all("Shelf").forEach(context.delete)
    try context.save()
    context.undo()
    try context.save()

    let other = stack.newContext()
    #expect(try other.all("Shelf").map { $0[labels: "books"] } == [["A"]] && !other.hasChanges)
  }
}
