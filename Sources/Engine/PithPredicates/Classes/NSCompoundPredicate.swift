import Foundation

/// Predicates joined by AND or OR, or one negated by NOT.
///
/// The parts are joined on first use, so a predicate that is grown in a loop takes linear time.
open class NSCompoundPredicate: NSPredicate, @unchecked Sendable {
  /// The way in which the parts are joined.
  public enum LogicalType: UInt, Sendable {
    case not, and, or
  }

  /// The depth at which joining stops, well beyond what a store accepts.
  private static let depthLimit: Int = 500

  public let compoundPredicateType: LogicalType
  private var parts: [NSPredicate]
  /// The levels of nesting, not counting a part of the same type, which is flattened.
  private let depth: Int
  private let joined: Locked<NSPredicate?> = Locked(nil)

  /// The predicates that were joined.
  open var subpredicates: [Any] { parts }

  /// Joins predicates. AND of none is true, OR of none is false, and NOT takes exactly one.
  public init(type: LogicalType, subpredicates: [NSPredicate]) {
    precondition(type != .not || subpredicates.count == 1, "NOT takes exactly one predicate.")
    compoundPredicateType = type
    parts = subpredicates
    depth = subpredicates.reduce(1) { depth, part in
      guard let inner = part as? NSCompoundPredicate else { return depth }
      return max(depth, inner.depth + (inner.isFlattened(into: type) ? 0 : 1))
    }
    super.init(arguments: [])
  }

  public convenience init(andPredicateWithSubpredicates subpredicates: [NSPredicate]) {
    self.init(type: .and, subpredicates: subpredicates)
  }

  public convenience init(orPredicateWithSubpredicates subpredicates: [NSPredicate]) {
    self.init(type: .or, subpredicates: subpredicates)
  }

  public convenience init(notPredicateWithSubpredicate predicate: NSPredicate) {
    self.init(type: .not, subpredicates: [predicate])
  }

  /// Takes a long chain apart in a loop, where the default would recurse once for each link.
  deinit {
    while var part: NSPredicate = parts.popLast() {
      guard isKnownUniquelyReferenced(&part), let inner = part as? NSCompoundPredicate else {
        continue
      }
      parts += inner.parts
      inner.parts = []
    }
  }

  package override var shape: PredicateShape { whole.shape }
  package override var arguments: [Value] { whole.arguments }

  open override func evaluate(with object: Any?) -> Bool {
    precondition(
      depth <= Self.depthLimit, "The predicate nests deeper than \(Self.depthLimit) levels.")
    return super.evaluate(with: object)
  }

  /// As Apple prints it, where each compound part keeps its brackets.
  open override var description: String {
    guard compoundPredicateType != .not, !parts.isEmpty else { return predicateFormat }
    return parts.map { part in
      switch part.shape.condition {
      case .and, .or: "(\(part.predicateFormat))"
      default: part.predicateFormat
      }
    }.joined(separator: compoundPredicateType == .and ? " AND " : " OR ")
  }

  override func encodeParts(with coder: NSCoder) {
    coder.encode(Int(compoundPredicateType.rawValue), forKey: "type")
    coder.encode(NSArray(array: parts), forKey: "parts")
  }

  override class func decodeParts(from coder: NSCoder) -> NSPredicate? {
    let decoded = coder.decodeObject(of: [NSArray.self, NSPredicate.self], forKey: "parts")
    guard let parts = decoded as? [NSPredicate],
      let type: LogicalType = coder.decodeCode(forKey: "type"), type != .not || parts.count == 1
    else { return nil }
    return NSCompoundPredicate(type: type, subpredicates: parts)
  }

  private var whole: NSPredicate {
    joined.withLock { joined in
      if let joined { return joined }
      var builder: TreeBuilder = TreeBuilder()
      let condition: Condition = condition(atDepth: 1, into: &builder)
      let whole: NSPredicate = NSPredicate(condition: condition, arguments: builder.arguments)
      joined = whole
      return whole
    }
  }

  private func isFlattened(into type: LogicalType) -> Bool {
    type != .not && type == compoundPredicateType
  }

  private func condition(atDepth level: Int, into builder: inout TreeBuilder) -> Condition {
    // Nothing evaluates a tree this deep: a store throws, and `evaluate(with:)` traps.
    guard level <= Self.depthLimit else { return .constant(false) }
    var conditions: [Condition] = []
    var waiting: [NSPredicate] = parts.reversed()
    while let part: NSPredicate = waiting.popLast() {
      guard let inner = part as? NSCompoundPredicate else {
        conditions.append(builder.add(part))
        continue
      }
      if inner.isFlattened(into: compoundPredicateType) {
        waiting += inner.parts.reversed()
      } else {
        conditions.append(inner.condition(atDepth: level + 1, into: &builder))
      }
    }
    return switch compoundPredicateType {
    case .not: .not(conditions[0])
    case .and: .all(conditions)
    case .or: .any(conditions)
    }
  }
}
