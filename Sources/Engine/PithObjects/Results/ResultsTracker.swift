import Foundation
import PithPredicates
import PithStore

/// Keeps a fetch's results up to date as its context changes. Use it on the context's queue.
///
/// It judges only the objects that changed. It fetches again just when that cannot tell: for a
/// window (a limit or an offset), or when a change lies at the far end of one of its key paths.
package final class ResultsTracker: ContextObserver {
  /// One round of changes to the results.
  package struct Update {
    /// The addresses of the results that changed themselves, as opposed to merely shifting.
    let changed: Set<QuickKey>
    /// Whether everything was fetched again, so that any object may have moved.
    var isRefetch: Bool = false
    /// Whether something changed at the far end of a key path, such as a section's name.
    var reachesChange: Bool = false
    /// Whether the context was reset, which empties the results until the next fetch.
    package var isReset: Bool = false
    /// Why the results could not be brought up to date. They are then as they were.
    package var error: (any Error)?
  }

  package private(set) var objects: [NSManagedObject] = []
  package var onUpdate: (Update) -> Void = { _ in }

  private let context: NSManagedObjectContext
  private var options: FetchOptions
  /// The results' versions at the last update, which show what a remote change has touched.
  private var versions: [Int64] = []

  /// Fetches, and follows the context from then on.
  package init(_ options: FetchOptions, in context: NSManagedObjectContext) throws {
    self.context = context
    self.options = options
    self.options.resultType = .managedObjectResultType
    context.processPendingChanges()
    keep(try context.fetcher.objects(for: self.options))
    context.publisher.add(self)
  }

  /// Fetches again with fresh values, after a write that the context was not told about.
  package func refresh() {
    var refreshing: FetchOptions = options
    refreshing.refreshesObjects = true
    let known = Dictionary(uniqueKeysWithValues: zip(objects.addresses, versions))
    report {
      let results: [NSManagedObject] = try context.fetcher.objects(for: refreshing)
      let changed = results.keeping { known[QuickKey(object: $0)] != $0.record.version }
      return (results, Update(changed: Set(changed.addresses), isRefetch: true))
    }
  }

  func contextDidChange(_ changes: ObjectChanges) {
    guard changes.invalidated == nil else {
      keep([])
      return onUpdate(Update(changed: [], isReset: true))
    }
    report {
      let query: Query
      do { query = try QueryBuilder(for: context).query(for: options) } catch {
        return try scanning(after: changes)
      }
      let plan: QueryPlan = query.plan
      let local: [NSManagedObject] =
        changes.inserted + changes.updated + changes.deleted + changes.refreshed
      let merged = changes.merged.inserted + changes.merged.updated + changes.merged.deleted
      let ownObjects: [NSManagedObject] = local.filter { plan.covers($0.key.entity) }
      let ownKeys: [RowKey] = merged.filter { plan.covers($0.entity) }
      let reachesChange =
        changes.merged.isTooMany
        || plan.dependencies.contains { dependency in
          changes.updated.contains {
            dependency.entity.includes($0.key.entity)
              && $0.record.changedSlots.overlaps(dependency.slots)
          }
            || (changes.deleted + changes.refreshed).contains {
              dependency.entity.includes($0.key.entity)
            }
            || merged.contains { dependency.entity.includes($0.entity) }
        }
      guard reachesChange || !ownObjects.isEmpty || !ownKeys.isEmpty else { return nil }

      if reachesChange || query.limit != nil || query.offset > 0 || !options.includesPendingChanges
      {
        let changed = ownObjects + ownKeys.compactMap(context.registry.registeredObject)
        return (
          try context.fetcher.objects(for: options),
          Update(changed: Set(changed.addresses), isRefetch: true, reachesChange: reachesChange)
        )
      }
      let changed = (ownObjects + ownKeys.map(context.registry.object(for:))).distinct
      try context.faults.loadRows(of: changed)
      let (matcher, update) = (Matcher(query, in: context), Update(changed: Set(changed.addresses)))
      let matches = try changed.filter(matcher.matches)
      return (results(without: update.changed, placing: matches, by: matcher), update)
    }
  }

  /// The results of a request that has no query, and so no plan that tells what it depends on.
  private func scanning(after changes: ObjectChanges) throws -> ([NSManagedObject], Update) {
    let merged = changes.merged.updated.compactMap(context.registry.registeredObject)
    let changed = Set((changes.inserted + changes.updated + changes.refreshed + merged).addresses)
    return (try context.fetcher.objects(for: options), Update(changed: changed, isRefetch: true))
  }

  /// The results with some objects taken out, and others put where they belong.
  private func results(
    without leaving: Set<QuickKey>, placing arrivals: [NSManagedObject], by matcher: Matcher
  ) -> [NSManagedObject] {
    let old = objects
    var rest = old.withAddresses { all in all.indices.filter { !leaving.contains(all[$0]) } }[...]
    var results: [NSManagedObject] = []
    results.reserveCapacity(rest.count + arrivals.count)
    for object in matcher.sorted(arrivals) {
      let keys = matcher.sortKeys(object)
      var (low, high) = (rest.startIndex, rest.endIndex)
      while low < high {
        let middle = (low + high) / 2
        if matcher.precedes(matcher.sortKeys(old[rest[middle]]), keys) {
          low = middle + 1
        } else {
          high = middle
        }
      }
      for position in rest[..<low] { results.append(old[position]) }
      results.append(object)
      rest = rest[low...]
    }
    for position in rest { results.append(old[position]) }
    return results
  }

  /// Takes new results, and tells the owner unless nothing about them has changed.
  private func report(_ work: () throws -> (results: [NSManagedObject], update: Update)?) {
    do {
      guard let (results, update) = try work() else { return }
      let isAsBefore = results.withAddresses { new in
        objects.withAddresses(new.elementsEqual) && !new.contains(where: update.changed.contains)
      }
      guard update.reachesChange || !isAsBefore else { return }
      keep(results)
      onUpdate(update)
    } catch {
      onUpdate(Update(changed: [], error: error))
    }
  }

  private func keep(_ results: [NSManagedObject]) {
    objects = results
    versions.removeAll(keepingCapacity: true)
    results.visitEach { versions.append($0.record.version) }
  }
}
