import Foundation
import PithPredicates
import PithStore

/// Matches and sorts objects in memory exactly as a store does its rows.
struct Matcher {
  private let plan: QueryPlan
  private let evaluator: Evaluator
  private let failure: Parcel<any Error>
  /// Nil unless the query is for only some of the stores.
  private let stores: (places: StorePlaces, placer: StorePlacer)?

  init(_ query: Query, in context: NSManagedObjectContext) {
    stores = query.places == .all ? nil : StorePlacer(for: context).map { (query.places, $0) }
    let failure = Parcel<any Error>()
    plan = query.plan
    evaluator = Evaluator(arguments: query.arguments, nils: .asInStore, onFailure: failure.put)
    self.failure = failure
  }

  /// Throws where a store would, as for a regular expression that is too much for a text.
  func matches(_ object: NSManagedObject) throws -> Bool {
    guard plan.covers(object.key.entity),
      object.isLive, !object.record.isDeleted
    else { return false }
    if let (places, placer) = stores, placer.place(of: object).map(places.contains) != true {
      return false
    }
    let isMatch = plan.shape.predicate.map { evaluator.matches($0.condition, .object(object)) }
    if let error = failure.take() { throw NSError.badRequest(error.localizedDescription) }
    return isMatch ?? true
  }

  /// The values that an object is sorted by, with itself last to break ties.
  func sortKeys(_ object: NSManagedObject) -> [SortKey] {
    plan.shape.sorts.map {
      SortKey(evaluator.value(of: $0.term, for: .object(object)), by: $0.collation)
    }
      + [SortKey(.object(object), by: .binary)]
  }

  func precedes(_ first: [SortKey], _ second: [SortKey]) -> Bool {
    let last = first.count - 1
    for index in 0..<last {
      let order = first[index].order(against: second[index])
      guard order != .orderedSame else { continue }
      return (order == .orderedAscending) == plan.shape.sorts[index].isAscending
    }
    return first[last].order(against: second[last]) == .orderedAscending
  }

  func precedes(_ first: NSManagedObject, _ second: NSManagedObject) -> Bool {
    precedes(sortKeys(first), sortKeys(second))
  }

  func sorted(_ objects: [NSManagedObject]) -> [NSManagedObject] {
    guard objects.count > 1 else { return objects }
    return objects.map { (object: $0, keys: sortKeys($0)) }
      .sorted { precedes($0.keys, $1.keys) }.map(\.object)
  }
}
