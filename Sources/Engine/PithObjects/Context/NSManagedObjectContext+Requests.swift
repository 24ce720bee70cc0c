import Foundation
import PithPredicates
import PithStore

/// Fetches, and requests that go to the store directly.
extension NSManagedObjectContext {
  /// The objects that match, as they would after a save.
  ///
  /// Throws for an unknown entity or key, a value of the wrong type, or a failure to read.
  public final func fetch<T: NSManagedObject>(_ request: NSFetchRequest<T>) throws -> [T] {
    if let results = try overriddenResults(of: request) { return try Self.cast(results) }
    var options = request.options
    options.objectClass = T.self
    let objects = try fetcher.objects(for: options)
    try objects.visitEach { object in
      if type(of: object) != T.self && !(object is T) { throw Self.wrongType(object, T.self) }
    }
    // Arrays of objects have one layout, whatever the class. A copy would cost 4% of a fetch.
    return unsafeBitCast(objects, to: [T].self)
  }

  /// The objects, IDs, dictionaries or count that the request's `resultType` asks for.
  public final func fetch<T>(_ request: NSFetchRequest<T>) throws -> [T] {
    try Self.cast(overriddenResults(of: request) ?? results(for: request.typedOptions))
  }

  /// The number of objects that the fetch would return.
  public final func count<T>(for request: NSFetchRequest<T>) throws -> Int {
    guard isSubclass else { return try fetcher.count(for: request.typedOptions) }
    return try count(for: request.cast(to: (any NSFetchRequestResult).self))
  }

  final func results(for options: FetchOptions) throws -> [Any] {
    switch options.resultType {
    case .countResultType: [NSNumber(value: try fetcher.count(for: options))]
    case .dictionaryResultType: try fetcher.dictionaries(for: options)
    case .managedObjectIDResultType: registry.objectIDs(for: try fetcher.keys(for: options))
    default: try fetcher.objects(for: options)
    }
  }

  private var isSubclass: Bool { type(of: self) != NSManagedObjectContext.self }

  private func overriddenResults<T>(of request: NSFetchRequest<T>) throws -> [Any]? {
    isSubclass ? try fetchOverride.results(of: request, in: self) : nil
  }

  private static func cast<T>(_ results: [Any]) throws -> [T] {
    try results.map { result in
      guard let typed = result as? T else { throw wrongType(result, T.self) }
      return typed
    }
  }

  package static func cast<T: NSManagedObject>(_ object: NSManagedObject) throws -> T {
    guard let typed = object as? T else { throw wrongType(object, T.self) }
    return typed
  }

  private static func wrongType(_ result: Any, _ expected: Any.Type) -> NSError {
    .badRequest(
      "The fetch gave a \(type(of: result)), not a \(expected). "
        + "Check its resultType, and the entity's class name.")
  }
}
