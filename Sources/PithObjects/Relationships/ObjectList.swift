/// Distinct objects in order, with constant-time lookup, append and removal.
struct ObjectList {
  /// Below this size a scan is faster than a table.
  private static var indexThreshold: Int { 24 }

  /// A removal leaves a gap, and gaps are closed once they outnumber the objects.
  private var slots: [NSManagedObject?] = []
  private var positions: [ObjectIdentifier: Int]?
  private(set) var count: Int = 0

  init() {}

  init(distinct objects: [NSManagedObject]) {
    slots = objects.map { Optional($0) }
    count = objects.count
  }

  var isEmpty: Bool { count == 0 }
  var objects: [NSManagedObject] { slots.compactMap { $0 } }

  mutating func contains(_ object: NSManagedObject) -> Bool {
    position(of: object) != nil
  }

  /// Returns false if the object is there already.
  @discardableResult
  mutating func append(_ object: NSManagedObject) -> Bool {
    guard position(of: object) == nil else { return false }
    positions?[ObjectIdentifier(object)] = slots.count
    slots.append(object)
    count += 1
    return true
  }

  /// Returns false if the object is not there.
  @discardableResult
  mutating func remove(_ object: NSManagedObject) -> Bool {
    guard let position = position(of: object) else { return false }
    positions?[ObjectIdentifier(object)] = nil
    slots[position] = nil
    count -= 1
    if slots.count > 2 * count { self = ObjectList(distinct: objects) }
    return true
  }

  private mutating func position(of object: NSManagedObject) -> Int? {
    guard slots.count > Self.indexThreshold else { return slots.firstIndex { $0 === object } }
    if positions == nil {
      var table: [ObjectIdentifier: Int] = Dictionary(minimumCapacity: count)
      for case (let position, let object?) in slots.enumerated() {
        table[ObjectIdentifier(object)] = position
      }
      positions = table
    }
    return positions?[ObjectIdentifier(object)]
  }
}
