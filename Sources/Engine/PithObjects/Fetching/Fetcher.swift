import Foundation
import PithPredicates
import PithStore

/// Runs a context's fetches: it asks the source, and lays the unsaved changes over the answer.
package struct Fetcher {
  let context: NSManagedObjectContext

  private var builder: QueryBuilder { QueryBuilder(for: context) }

  // MARK: Requests

  package func objects(for options: borrowing FetchOptions) throws -> [NSManagedObject] {
    guard options.resultType == .managedObjectResultType else {
      throw NSError.badRequest("A request for objects needs managedObjectResultType.")
    }
    var query: Query
    do { query = try builder.query(for: options) } catch { return try scan(options, after: error) }
    query.keepsAllRows = true
    let overlay = try overlay(for: query, options)
    var objects: [NSManagedObject] = []
    let defersValues = options.batchSize > 0 || !options.includesPropertyValues
    if defersValues && overlay == nil && options.returnsFaults && !options.refreshesObjects {
      let keys = try context.source.reader().keys(query)
      if options.batchSize > 0 {
        context.batches.remember(
          keys, root: query.plan.entity.rootNumber, batchSize: options.batchSize)
      }
      objects = keys.map(context.registry.object(for:))
    } else {
      try walk(query, under: overlay, refreshing: options.refreshesObjects) {
        (object: consuming NSManagedObject) in objects.append(object)
      }
    }
    for keyPath in options.prefetchedKeyPaths ?? [] {
      try context.faults.prefetch(keyPath, of: query.plan.entity, for: objects)
    }
    if !options.returnsFaults {
      for object in objects { object.prepareToRead() }
    }
    return objects
  }

  /// Visits each result in turn, holding none of them. `visit` may change objects and save,
  /// unless `mayWrite` is false.
  package func forEach(
    _ options: FetchOptions, mayWrite: Bool = true, visit: (NSManagedObject) throws -> Void
  ) throws {
    let query = try builder.query(for: options)
    var overlay = try overlay(for: query, options)
    overlay?.freeze()
    try walk(query, under: overlay, refreshing: options.refreshesObjects, mayWrite: mayWrite, visit)
  }

  func keys(for options: FetchOptions) throws -> [RowKey] {
    let query: Query
    do { query = try builder.query(for: options) } catch {
      return try scan(options, after: error).keys
    }
    guard let overlay = try overlay(for: query, options) else {
      return try context.source.reader().keys(query)
    }
    var keys: [RowKey] = []
    try walk(query, under: overlay) { keys.append($0.key) }
    return keys
  }

  func count(for options: consuming FetchOptions) throws -> Int {
    options.sortDescriptors = nil
    options.resultType = .countResultType
    var query: Query
    do { query = try builder.query(for: options) } catch {
      return try scan(options, after: error).count
    }
    let (limit, offset) = (query.limit, query.offset)
    (query.limit, query.offset) = (nil, 0)

    let overlay = try overlay(for: query, options)
    let reader = try context.source.reader()
    var total = overlay?.matches.count ?? 0
    if let overlay, overlay.hiddenRowLimit > 0 {
      if !overlay.hidesEveryRow { total += try reader.keys(query).count { !overlay.hides($0) } }
    } else if let limit, limit < .max - offset {
      query.limit = limit + offset
      total += try reader.keys(query).count
    } else {
      total += try reader.count(query)
    }
    return min(max(0, total - offset), limit ?? .max)
  }

  /// The results of a request that made no query. Throws the reason, unless a scan can answer.
  private func scan(_ options: borrowing FetchOptions, after refusal: any Error) throws
    -> [NSManagedObject]
  {
    guard let scan = ObjectScan(copy options, in: context) else { throw refusal }
    return try scan.objects()
  }

  // MARK: Queries

  func objects(matching query: Query) throws -> [NSManagedObject] {
    var objects: [NSManagedObject] = []
    try walk(query, under: try PendingOverlay(for: query, in: context)) { objects.append($0) }
    return objects
  }

  private func overlay(for query: Query, _ options: borrowing FetchOptions) throws
    -> PendingOverlay?
  {
    options.includesPendingChanges ? try PendingOverlay(for: query, in: context) : nil
  }

  /// Visits a query's results in order: the source's rows, with the overlay merged in.
  private func walk(
    _ query: Query, under overlay: PendingOverlay?, refreshing: Bool = false,
    mayWrite: Bool = false, _ visit: (consuming NSManagedObject) throws -> Void
  ) throws {
    let reader = try context.source.reader()
    let maker = ObjectMaker(for: query.plan.entity, in: context.registry, refreshing: refreshing)
    func rows(_ query: Query, visit: (consuming Row) throws -> Bool) throws {
      try mayWrite ? reader.stream(query, visit: visit) : reader.rows(query, visit: visit)
    }
    guard let overlay else {
      return try rows(query) { (row: consuming Row) in
        try visit(maker.object(for: consume row))
        return true
      }
    }

    var (toSkip, toVisit) = (query.offset, query.limit ?? .max)
    /// Returns false once the limit is reached.
    func emit(_ object: NSManagedObject) throws -> Bool {
      if toSkip > 0 {
        toSkip -= 1
      } else {
        try visit(object)
        toVisit -= 1
      }
      return toVisit > 0
    }

    var waiting = overlay.matches[...]
    if !overlay.hidesEveryRow {
      let matcher = waiting.isEmpty ? nil : Matcher(query, in: context)
      try rows(overlay.widening(query)) { row in
        guard !overlay.hides(row.key) else { return true }
        let stored = maker.object(for: row)
        while let next = waiting.first, matcher?.precedes(next, stored) == true {
          waiting.removeFirst()
          guard try emit(next) else { return false }
        }
        return try emit(stored)
      }
    }
    for object in waiting where toVisit > 0 { _ = try emit(object) }
  }
}
