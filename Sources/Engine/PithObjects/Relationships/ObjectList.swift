import PithPredicates

/// Distinct objects in order, with constant-time lookup, append and removal.
struct ObjectList {
  /// Up to this size a scan is faster than a table.
  private static var indexThreshold: Int { 24 }

  /// A removal from a long list leaves its object behind, until such leftovers outnumber the rest.
  private var slots: [NSManagedObject] = []
  /// Where each object that is in the list stands. It is made when a long list is first searched.
  private var positions: [QuickKey: Int]?
  /// Whether `slots` may hold an object twice. There are then no `positions`.
  private var mayHaveTwins: Bool = false

  init() {}

  init(distinct objects: [NSManagedObject]) {
    slots = objects
  }

  var count: Int { positions?.count ?? (mayHaveTwins ? objects : slots).count }
  var isEmpty: Bool { positions?.isEmpty ?? slots.isEmpty }

  var objects: [NSManagedObject] {
    if mayHaveTwins { return slots.distinct }
    guard let positions, positions.count < slots.count else { return slots }
    return slots.withAddresses { addresses in
      slots.indices.compactMap { positions[addresses[$0]] == $0 ? slots[$0] : nil }
    }
  }

  mutating func contains(_ object: NSManagedObject) -> Bool {
    position(of: object) != nil
  }

  /// Returns false if the object is there already.
  @discardableResult
  mutating func append(_ object: NSManagedObject) -> Bool {
    guard position(of: object) == nil else { return false }
    positions?[QuickKey(object: object)] = slots.count
    slots.append(object)
    return true
  }

  /// As `append(_:)`, for an object that is most likely new. A long list that only grows then needs
  /// no table.
  mutating func add(_ object: NSManagedObject) {
    guard slots.count > Self.indexThreshold, positions == nil else {
      append(object)
      return
    }
    slots.append(object)
    mayHaveTwins = true
  }

  /// Returns false if the object is not there.
  @discardableResult
  mutating func remove(_ object: NSManagedObject) -> Bool {
    guard let position: Int = position(of: object) else { return false }
    if positions?.removeValue(forKey: QuickKey(object: object)) == nil {
      slots.remove(at: position)
    } else if slots.count > 2 * count {
      self = ObjectList(distinct: objects)
    }
    return true
  }

  private mutating func position(of object: NSManagedObject) -> Int? {
    if mayHaveTwins { self = ObjectList(distinct: slots.distinct) }
    if slots.count <= Self.indexThreshold {
      return slots.withAddresses { $0.firstIndex(of: QuickKey(object: object)) }
    }
    if positions == nil { positions = slots.withAddresses { Dictionary(zip($0, 0...)) { $1 } } }
    return positions?[QuickKey(object: object)]
  }
}
