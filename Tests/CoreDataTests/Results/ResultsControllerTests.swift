import Pith
import Testing

private final class Recorder: NSObject, NSFetchedResultsControllerDelegate {
  var events: [String] = []
  var sender: NSObject?

  func controller(
    _ controller: NSFetchedResultsController<any NSFetchRequestResult>,
    didChange sectionInfo: any NSFetchedResultsSectionInfo, atSectionIndex index: Int,
    for type: NSFetchedResultsChangeType
  ) {
    events.append("\(type) section \(sectionInfo.name) \(index)")
  }

  func controller(
    _ controller: NSFetchedResultsController<any NSFetchRequestResult>, didChange object: Any,
    at old: IndexPath?, for type: NSFetchedResultsChangeType, newIndexPath new: IndexPath?
  ) {
    let places = [old, new].map { $0.map { "\($0.section).\($0.row)" } ?? "-" }
    events.append("\(type) \(places.joined(separator: " "))")
  }

  func controllerDidChangeContent(
    _ controller: NSFetchedResultsController<any NSFetchRequestResult>
  ) {
    sender = controller
  }
}

@MainActor struct ResultsControllerTests {
  let stack: Stack
  let all: [Book]
  private let recorder = Recorder()
  var context: NSManagedObjectContext { stack.context }

  init() throws {
    let stack = try Stack()
    self.stack = stack
    all = ["B", "D", "F"].map { stack.context.book($0) }
    try context.save()
  }

  private func controller(
    _ request: NSFetchRequest<Book> = books("pages > 0"), sections: String? = nil
  ) throws -> NSFetchedResultsController<Book> {
    let controller = NSFetchedResultsController(
      fetchRequest: request, managedObjectContext: context, sectionNameKeyPath: sections,
      cacheName: nil)
    #expect(controller.fetchedObjects == nil)
    controller.delegate = recorder
    try controller.performFetch()
    return controller
  }

  private func events(after change: () throws -> Void) rethrows -> [String] {
    recorder.events = []
    try change()
    context.processPendingChanges()
    return recorder.events
  }

  @Test func onlyObjectsThatChangeGetEvents() throws {
    let controller = try controller()
    #expect(events { context.book("A") } == ["insert - 0.0"])
    #expect(events { all[0].pages = 0 } == ["delete 0.1 -"])
    #expect(events { all[0].pages = 5 } == ["insert - 0.1"])
    #expect(events { all[0].title = "Z" } == ["move 0.1 0.3"])
    #expect(events { all[1].title = "E" } == ["update 0.1 0.1"])
    #expect(events { context.tag("unrelated") } == [])
    #expect(
      controller.fetchedObjects?.map(\.label) == ["A", "E", "F", "Z"]
        && recorder.sender == controller)
    #expect(
      controller.object(at: IndexPath(row: 3, section: 0)) === all[0]
        && controller.indexPath(forObject: all[2]) == [0, 2])
  }

  @Test func changesAreWorkedOutWithoutFetchingAgain() throws {
    let controller = try controller()
    try stack.sql(
      "INSERT INTO ZBOOK (Z_PK, Z_ENT, Z_OPT, ZTITLE, ZPAGES) VALUES (9, 2, 1, 'unseen', 1)")
    #expect(events { all[0].title = "Z" } == ["move 0.0 0.2"])
    #expect(controller.fetchedObjects?.count == 3)
  }

  @Test func withoutADelegateNothingIsTracked() throws {
    let controller = try controller()
    controller.delegate = nil
    #expect(events { context.book("A") } == [] && controller.fetchedObjects?.count == 3)
  }

  @Test func sectionEventsComeFirst() throws {
    let request = books()
    request.sortDescriptors?.insert(NSSortDescriptor(key: "author.name", ascending: true), at: 0)
    let controller = try controller(request, sections: "author.name")
    let ann = context.author("Ann")
    #expect(events { all[0].author = ann } == ["insert section Ann 1", "move 0.0 1.0"])
    #expect(
      events { ann.name = "Bea" } == [
        "delete section Ann 1", "insert section Bea 1", "move 1.0 1.0",
      ])
    #expect(
      controller.sections?.map(\.numberOfObjects) == [2, 1]
        && controller.sectionIndexTitles == ["B"])
  }

  @Test func aResetGivesNoEventsAndNeedsAnotherFetch() throws {
    let controller = try controller()
    #expect(events { context.reset() } == [] && controller.fetchedObjects == [])
    try controller.performFetch()
    #expect(controller.fetchedObjects?.count == 3)
  }

  @Test func theLimitHolds() throws {
    let request = books()
    request.fetchLimit = 2
    let controller = try controller(request)
    #expect(events { context.book("A") } == ["delete 0.1 -", "insert - 0.0"])
    #expect(controller.fetchedObjects?.count == 2)
  }

  @Test func anotherContextsEditBringsInAnObjectThatWasNotLoaded() async throws {
    context.automaticallyMergesChangesFromParent = true
    let other = stack.newContext()
    let hidden = other.book("C", pages: 0)
    try other.save()
    await drainMainQueue()
    let controller = try controller()
    hidden.pages = 1
    try other.save()
    await drainMainQueue()
    #expect(recorder.events == ["insert - 0.1"] && controller.fetchedObjects?.count == 4)
  }
}
