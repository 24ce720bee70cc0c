import Foundation

// Foundation's methods of these names take its own predicate and sort descriptor types.

extension NSArray {
  /// The members that match the predicate.
  public func filtered(using predicate: NSPredicate) -> [Any] {
    filter(predicate.evaluate(with:))
  }

  /// The members in the order that the descriptors give.
  public func sortedArray(using descriptors: [NSSortDescriptor]) -> [Any] {
    sorted(by: descriptors)
  }
}

extension NSMutableArray {
  /// Removes the members that do not match the predicate.
  public func filter(using predicate: NSPredicate) {
    setArray(filtered(using: predicate))
  }

  /// Puts the members in the order that the descriptors give.
  public func sort(using descriptors: [NSSortDescriptor]) {
    setArray(sorted(by: descriptors))
  }
}

extension NSSet {
  /// The members that match the predicate.
  public func filtered(using predicate: NSPredicate) -> Set<AnyHashable> {
    Set(filter(predicate.evaluate(with:)).compactMap { $0 as? AnyHashable })
  }

  /// The members in the order that the descriptors give.
  public func sortedArray(using descriptors: [NSSortDescriptor]) -> [Any] {
    sorted(by: descriptors)
  }
}

extension NSOrderedSet {
  /// The members that match the predicate, in their order.
  public func filtered(using predicate: NSPredicate) -> NSOrderedSet {
    NSOrderedSet(array: filter(predicate.evaluate(with:)))
  }

  /// The members in the order that the descriptors give.
  public func sortedArray(using descriptors: [NSSortDescriptor]) -> [Any] {
    sorted(by: descriptors)
  }
}

extension NSMutableSet {
  /// Removes the members that do not match the predicate.
  public func filter(using predicate: NSPredicate) {
    for member in allObjects where !predicate.evaluate(with: member) { remove(member) }
  }
}

extension NSMutableOrderedSet {
  /// Removes the members that do not match the predicate.
  public func filter(using predicate: NSPredicate) {
    for member in Array(self) where !predicate.evaluate(with: member) { remove(member) }
  }

  /// Puts the members in the order that the descriptors give.
  public func sort(using descriptors: [NSSortDescriptor]) {
    let members = sorted(by: descriptors)
    removeAllObjects()
    addObjects(from: members)
  }
}

extension Sequence {
  package func sorted(by descriptors: [NSSortDescriptor]) -> [Element] {
    let elements = Array(self)
    let orders = descriptors.map { $0.order(among: elements) }
    return elements.indices.sorted { first, second in
      for order in orders {
        let result = order(first, second)
        if result != .orderedSame { return result == .orderedAscending }
      }
      return false
    }.map { elements[$0] }
  }
}
