import PithPredicates

extension [NSManagedObject] {
  /// As `forEach`, without retaining each object, which would be most of the cost of a short `body`.
  ///
  /// A save goes over its objects a dozen times.
  @inline(__always)
  func visitEach(_ body: (NSManagedObject) throws -> Void) rethrows {
    try withUnsafeBytes { bytes in
      for object in bytes.assumingMemoryBound(to: Unmanaged<NSManagedObject>.self) {
        try object._withUnsafeGuaranteedRef(body)
      }
    }
  }

  /// Sorts the objects by kind, and returns a function that gives those of one.
  ///
  /// In a large save they are mostly all of a kind, which then shares this array.
  @inline(__always)
  func grouped<Kind: Equatable>(by kind: (NSManagedObject) -> Kind) -> (Kind) -> [NSManagedObject] {
    var kinds: [Kind] = []
    kinds.reserveCapacity(count)
    visitEach { kinds.append(kind($0)) }
    return { [kinds] wanted in
      kinds.allSatisfy { $0 == wanted }
        ? self : indices.compactMap { kinds[$0] == wanted ? self[$0] : nil }
    }
  }

  /// As `filter`, without a retain of any object if all pass or none does.
  @inline(__always)
  func keeping(_ test: (NSManagedObject) -> Bool) -> [NSManagedObject] {
    grouped(by: test)(true)
  }

  /// Lends what tells the objects apart. Comparing the objects themselves would retain each, and so
  /// bring it into the cache.
  func withAddresses<Result>(_ body: (UnsafeBufferPointer<QuickKey>) -> Result) -> Result {
    withUnsafeBufferPointer { $0.withMemoryRebound(to: QuickKey.self, body) }
  }

  var addresses: [QuickKey] { withAddresses([QuickKey].init) }

  /// Each object once, where it first stands.
  var distinct: [NSManagedObject] {
    var seen = Set<QuickKey>(minimumCapacity: count)
    if withAddresses({ $0.allSatisfy { seen.insert($0).inserted } }) { return self }
    seen = []
    return keeping { seen.insert(QuickKey(object: $0)).inserted }
  }

  var keys: [RowKey] {
    var keys: [RowKey] = []
    keys.reserveCapacity(count)
    visitEach { keys.append($0.key) }
    return keys
  }
}
