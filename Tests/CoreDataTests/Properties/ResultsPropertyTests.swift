import Pith
import PithTestSupport
import Testing

/// Follows a controller by its events alone, as a table view does with a batch of updates.
private final class Table: NSFetchedResultsControllerDelegate {
  var sections: [[Book]] = []
  private var leavingSections: [Int] = []
  private var arrivingSections: [Int] = []
  private var leaving: [IndexPath] = []
  private var arriving: [(book: Book?, place: IndexPath)] = []

  func controller(
    _ controller: NSFetchedResultsController<any NSFetchRequestResult>,
    didChange sectionInfo: any NSFetchedResultsSectionInfo, atSectionIndex index: Int,
    for type: NSFetchedResultsChangeType
  ) {
    if type == .insert { arrivingSections.append(index) } else { leavingSections.append(index) }
  }

  func controller(
    _ controller: NSFetchedResultsController<any NSFetchRequestResult>, didChange object: Any,
    at old: IndexPath?, for type: NSFetchedResultsChangeType, newIndexPath new: IndexPath?
  ) {
    if let old { #expect(sections[old.section][old.row] === object as? Book) }
    guard type != .update else { return }
    if let old { leaving.append(old) }
    if let new { arriving.append((object as? Book, new)) }
  }

  func controllerDidChangeContent(
    _ controller: NSFetchedResultsController<any NSFetchRequestResult>
  ) {
    for place in leaving.sorted(by: >) { sections[place.section].remove(at: place.row) }
    for index in leavingSections.sorted(by: >) { #expect(sections.remove(at: index).isEmpty) }
    for index in arrivingSections.sorted() { sections.insert([], at: index) }
    for case (let book?, let place) in arriving.sorted(by: { $0.place < $1.place }) {
      sections[place.section].insert(book, at: place.row)
    }
    (leavingSections, arrivingSections, leaving, arriving) = ([], [], [], [])
  }
}

@MainActor struct ResultsPropertyTests {
  /// A limit makes the controller fetch again for each change.
  @Test(arguments: [nil, "pages"] as [String?], [0, 12])
  func eventsLeadToWhatAFetchGives(sections: String?, limit: Int) throws {
    let (stack, table, request) = (try Stack(), Table(), books("pages > 0"))
    let context = stack.context
    request.fetchLimit = limit
    let controller = NSFetchedResultsController(
      fetchRequest: request, managedObjectContext: context, sectionNameKeyPath: sections,
      cacheName: nil)
    controller.delegate = table
    try controller.performFetch()
    table.sections = sections == nil ? [[]] : []

    var (random, all) = (SeededGenerator(seed: limit), [Book]())
    for round in 0..<150 {
      for _ in 0...Int.random(in: 0..<4, using: &random) {
        let (title, pages) = (
          "\(Int.random(in: 0..<50, using: &random))", Int16.random(in: 0..<5, using: &random)
        )
        all.shuffle(using: &random)
        switch Int.random(in: 0..<6, using: &random) {
        case 0: all.popLast().map(context.delete)
        case 1: all.last?.title = title
        case 2: all.last?.pages = pages
        case 3: all.last?.sales += 1
        default: all.append(context.book(title, pages: pages))
        }
      }
      if round.isMultiple(of: 7) { try context.save() } else { context.processPendingChanges() }

      let fetched = try context.fetch(request)
      try #require(table.sections == controller.sections?.map { $0.objects as? [Book] ?? [] })
      #expect(Set(table.sections.joined()) == Set(fetched))
      #expect(table.sections.allSatisfy { $0 == fetched.filter($0.contains) })
      #expect(controller.fetchedObjects == Array(table.sections.joined()))
      #expect(
        fetched.allSatisfy { controller.indexPath(forObject: $0).map(controller.object) === $0 })
    }
  }
}
