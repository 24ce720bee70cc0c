import Foundation
import PithPredicates
import PithStore

/// A fetch's results in sections, which follow the context while there is a delegate.
///
/// Use it on its context's queue.
open class NSFetchedResultsController<ResultType>: NSObject {
  open private(set) var fetchRequest: NSFetchRequest<ResultType>
  fileprivate let core: ResultsControllerCore

  /// Pith keeps no cache, so `cacheName` is only remembered.
  public init(
    fetchRequest: NSFetchRequest<ResultType>, managedObjectContext context: NSManagedObjectContext,
    sectionNameKeyPath: String?, cacheName: String?
  ) {
    self.fetchRequest = fetchRequest
    core = ResultsControllerCore(
      context: context, sectionNameKeyPath: sectionNameKeyPath, cacheName: cacheName)
  }

  /// A controller without a request or a store, for a subclass that stands in for one in a test.
  public override init() {
    fetchRequest = NSFetchRequest()
    core = ResultsControllerCore(
      context: NSManagedObjectContext(.mainQueue), sectionNameKeyPath: nil, cacheName: nil)
  }

  fileprivate init(fetchRequest: NSFetchRequest<ResultType>, sharing core: ResultsControllerCore) {
    self.fetchRequest = fetchRequest
    self.core = core
  }

  /// Does nothing, as there are no caches.
  open class func deleteCache(withName name: String?) {}

  open var managedObjectContext: NSManagedObjectContext { core.context }
  open var sectionNameKeyPath: String? { core.sectionNameKeyPath }
  open var cacheName: String? { core.cacheName }

  open var delegate: (any NSFetchedResultsControllerDelegate)? {
    get { core.delegate }
    set { core.delegate = newValue }
  }

  /// Runs the request as it is now, which must be for objects. The delegate hears nothing of this.
  open func performFetch() throws {
    guard fetchRequest.resultType == .managedObjectResultType else {
      throw NSError.badRequest("A results controller needs a request for managed objects.")
    }
    try core.fetch(fetchRequest.cast(to: (any NSFetchRequestResult).self))
  }

  /// Nil before `performFetch()`.
  open var fetchedObjects: [ResultType]? {
    core.results?.members(as: ResultType.self)
  }

  open var sections: [any NSFetchedResultsSectionInfo]? { core.results?.sections }

  open var sectionIndexTitles: [String] {
    (sections ?? []).compactMap { sectionIndexTitle(forSectionName: $0.name) }.reduce(into: []) {
      if !$0.contains($1) { $0.append($1) }
    }
  }

  /// What the delegate says, or else the name's first letter in upper case.
  open func sectionIndexTitle(forSectionName name: String) -> String? {
    guard let delegate else { return SectionedResults.Section.indexTitle(for: name) }
    return delegate.controller(.init(standingFor: self), sectionIndexTitleForSectionName: name)
  }

  /// The first section with this index title. Traps if there is none.
  open func section(forSectionIndexTitle title: String, at index: Int) -> Int {
    guard
      let section = sections?.firstIndex(where: {
        sectionIndexTitle(forSectionName: $0.name) == title
      })
    else { preconditionFailure("No section has the index title '\(title)'.") }
    return section
  }

  /// Traps if there is no object there.
  open func object(at indexPath: IndexPath) -> ResultType {
    guard let sections = core.results?.sections, sections.indices.contains(indexPath.section),
      sections[indexPath.section].members.indices.contains(indexPath.row),
      let object = sections[indexPath.section].members[indexPath.row] as? ResultType
    else { preconditionFailure("The results have no \(ResultType.self) at \(indexPath).") }
    return object
  }

  open func indexPath(forObject object: ResultType) -> IndexPath? {
    (object as? NSManagedObject).flatMap { core.results?.indexPath(of: $0) }
  }

  open override var hash: Int { ObjectIdentifier(core).hashValue }

  open override func isEqual(_ other: Any?) -> Bool {
    (other as? any SharingCore)?.core === core
  }
}

/// A results controller with results of any type. Swift would pass over a generic `===`.
public protocol AnyResultsController: NSObject {}

/// Whether two controllers are one, though they may have different result types.
public func === (first: (any AnyResultsController)?, second: (any AnyResultsController)?) -> Bool {
  (first as? any SharingCore)?.core === (second as? any SharingCore)?.core
}

/// The opposite of `===`.
public func !== (first: (any AnyResultsController)?, second: (any AnyResultsController)?) -> Bool {
  !(first === second)
}

private protocol SharingCore {
  var core: ResultsControllerCore { get }
  var anyRequest: any AnyFetchRequest { get }
}

extension NSFetchedResultsController: AnyResultsController, SharingCore, ErasedGeneric {
  fileprivate var anyRequest: any AnyFetchRequest { fetchRequest }

  static func standing(for value: Any) -> Any? {
    (value as? any SharingCore).map { NSFetchedResultsController(standingFor: $0) }
  }

  fileprivate convenience init(standingFor other: any SharingCore) {
    self.init(fetchRequest: NSFetchRequest(standingFor: other.anyRequest), sharing: other.core)
  }
}

/// The state that a typed controller shares with the untyped one that its delegate is given.
private final class ResultsControllerCore {
  let context: NSManagedObjectContext
  let sectionNameKeyPath: String?
  let cacheName: String?
  weak var delegate: (any NSFetchedResultsControllerDelegate)?
  private(set) var results: SectionedResults?
  private var tracker: ResultsTracker?

  init(context: NSManagedObjectContext, sectionNameKeyPath: String?, cacheName: String?) {
    self.context = context
    self.sectionNameKeyPath = sectionNameKeyPath
    self.cacheName = cacheName
  }

  func fetch(_ request: NSFetchRequest<any NSFetchRequestResult>) throws {
    let tracker: ResultsTracker = try ResultsTracker(request.options, in: context)
    tracker.onUpdate = { [weak self] in self?.apply($0, request: request) }
    self.tracker = tracker
    results = sectioned(tracker.objects)
  }

  private func sectioned(_ objects: [NSManagedObject]) -> SectionedResults {
    let sectionName = sectionNameKeyPath.map(Self.namer)
    return SectionedResults(objects, sectionName: sectionName.map { name in { name(objects[$0]) } })
  }

  private static func namer(_ keyPath: String) -> (NSManagedObject) -> String {
    { object in
      // A Boolean or an enum that a class computes is a number too, as in Objective-C.
      guard let value = object.value(forKeyPath: keyPath) else { return "" }
      return switch Value(value) {
      case .bool(let flag): flag ? "1" : "0"
      case .integer(let whole): "\(whole)"
      default: "\(value)"
      }
    }
  }

  private func apply(
    _ update: ResultsTracker.Update, request: NSFetchRequest<any NSFetchRequestResult>
  ) {
    guard !update.isReset else {
      (tracker, results) = (nil, sectioned([]))
      return
    }
    guard let delegate, let tracker, let old = results, update.error == nil else { return }
    let rearrangement = Rearrangement(
      from: old, to: tracker.objects, after: update,
      sectionName: sectionNameKeyPath.map(Self.namer))
    let controller: NSFetchedResultsController<any NSFetchRequestResult> = .init(
      fetchRequest: request, sharing: self)

    let changes = rearrangement.changes
    guard !changes.isEmpty else { return }
    delegate.controllerWillChangeContent(controller)
    results = rearrangement.new
    for change in changes {
      switch change {
      case .section(let section, let index, let type):
        delegate.controller(controller, didChange: section, atSectionIndex: index, for: type)
      case .object(let object, let type, let from, let to):
        delegate.controller(controller, didChange: object, at: from, for: type, newIndexPath: to)
      }
    }
    delegate.controllerDidChangeContent(controller)
    if sectionNameKeyPath == nil, let diff = CollectionDifference(changes.flatMap(\.steps)) {
      delegate.controller(controller, didChangeContentWith: diff)
    }
  }
}
