import Foundation

/// A key to sort by, and a direction. It is immutable, so threads may share it.
///
/// Nil sorts before every other value.
open class NSSortDescriptor: NSObject, NSCopying, NSSecureCoding, @unchecked Sendable {
  /// The dotted key path to compare, or nil to compare the objects themselves.
  public let key: String?
  public let ascending: Bool
  package private(set) var collation: Collation
  /// Nil unless the program compares the values itself, which no store can do.
  package let ownComparator: Comparator?

  /// Sorts by a key. Strings go in the order of their code points.
  public init(key: String?, ascending: Bool) {
    (self.key, self.ascending, collation, ownComparator) = (key, ascending, .binary, nil)
  }

  /// Sorts strings by `compare:`, `caseInsensitiveCompare:` or one of the three localized
  /// comparisons. Any other selector traps.
  public init(key: String?, ascending: Bool, selector: Selector?) {
    guard let collation: Collation = Collation(selector: selector ?? "compare:") else {
      fatalError(
        "Cannot sort by \(selector ?? ""). Use one of \(Collation.allCases.map(\.selector)).")
    }
    (self.key, self.ascending, self.collation, ownComparator) = (key, ascending, collation, nil)
  }

  public required init?(coder: NSCoder) {
    let selector = coder.decodeText(forKey: "NSSelector").map { Selector($0) }
    guard let collation = selector.flatMap(Collation.init) else { return nil }
    key = coder.decodeText(forKey: "NSKey")
    ascending = coder.decodeBool(forKey: "NSAscending")
    (self.collation, ownComparator) = (collation, nil)
  }

  package convenience init(key: String?, ascending: Bool, collation: Collation) {
    self.init(key: key, ascending: ascending)
    self.collation = collation
  }

  /// Sorts by a managed object's property. A key path to anything else traps.
  public convenience init<Root, Property>(keyPath: KeyPath<Root, Property>, ascending: Bool) {
    self.init(key: keyPath.requiredName, ascending: ascending)
  }

  /// Sorts by a closure, which never sees nil. A database refuses it in a fetch.
  public init(key: String?, ascending: Bool, comparator: @escaping Comparator) {
    (self.key, self.ascending, collation, ownComparator) = (key, ascending, .binary, comparator)
  }

  /// The same, for a managed object's property.
  public convenience init<Root, Property>(
    keyPath: KeyPath<Root, Property>, ascending: Bool, comparator: @escaping Comparator
  ) {
    self.init(key: keyPath.requiredName, ascending: ascending, comparator: comparator)
  }

  /// Converts a Swift sort descriptor whose key path leads to a managed object's property.
  public convenience init<Root>(_ descriptor: SortDescriptor<Root>) {
    guard let keyPath: PartialKeyPath<Root> = descriptor.keyPath else {
      fatalError("The sort descriptor has no key path. Make it with SortDescriptor(\\.property).")
    }
    self.init(
      key: keyPath.requiredName, ascending: descriptor.order == .forward,
      collation: descriptor.collation)
  }

  /// The comparison method.
  open var selector: Selector? { collation.selector }

  /// Compares two values of the key in ascending order, whichever way the descriptor sorts.
  public final var comparator: Comparator {
    ownComparator ?? { [collation] in Value($0).order(against: Value($1), collation: collation) }
  }

  /// The same sort in the other direction.
  open var reversedSortDescriptor: Any {
    ownComparator.map { NSSortDescriptor(key: key, ascending: !ascending, comparator: $0) }
      ?? NSSortDescriptor(key: key, ascending: !ascending, collation: collation)
  }

  /// The order of two objects under this descriptor.
  open func compare(_ first: Any, to second: Any) -> ComparisonResult {
    let read = keyReader
    return order(read(first), read(second))
  }

  /// Compares the elements at two places. It reads each one's value once, unless a subclass may have
  /// its own way to compare.
  func order<Element>(among elements: [Element]) -> (Int, Int) -> ComparisonResult {
    guard type(of: self) == NSSortDescriptor.self else {
      return { self.compare(elements[$0], to: elements[$1]) }
    }
    let read = keyReader
    var keys = [SortKey?](repeating: nil, count: elements.count)
    func key(at place: Int) -> SortKey {
      if let known = keys[place] { return known }
      let key = read(elements[place])
      keys[place] = key
      return key
    }
    return { self.order(key(at: $0), key(at: $1)) }
  }

  private var keyReader: (Any) -> SortKey {
    let term: Term = key.flatMap(Term.init(keyPath:)) ?? .keyPath([])
    let evaluator = Evaluator.forProgram(arguments: [])
    return { SortKey(evaluator.value(of: term, for: Value(subject: $0)), by: self.collation) }
  }

  private func order(_ first: SortKey, _ second: SortKey) -> ComparisonResult {
    let (left, right) = ascending ? (first, second) : (second, first)
    if let ownComparator, let left = left.value.foundationValue,
      let right = right.value.foundationValue
    {
      return ownComparator(left, right)
    }
    return left.order(against: right)
  }

  /// Does nothing: a sort descriptor can always be evaluated.
  open func allowEvaluation() {}

  open class var supportsSecureCoding: Bool { true }

  /// Traps if the descriptor sorts by a closure.
  open func encode(with coder: NSCoder) {
    guard ownComparator == nil else {
      return ArchiveRefusal.raise("A comparator cannot be archived. Sort by a selector.")
    }
    coder.encode(key, forKey: "NSKey")
    coder.encode(ascending, forKey: "NSAscending")
    coder.encode(collation.selector.description, forKey: "NSSelector")
  }

  open func copy(with zone: NSZone? = nil) -> Any { self }

  open override var description: String {
    "(\(key ?? "SELF"), \(ascending ? "ascending" : "descending"), \(collation.selector))"
  }

  open override var hash: Int { key.hashValue }

  open override func isEqual(_ object: Any?) -> Bool {
    guard let other = object as? NSSortDescriptor else { return false }
    guard ownComparator == nil, other.ownComparator == nil else { return self === other }
    return key == other.key && ascending == other.ascending && collation == other.collation
  }
}
