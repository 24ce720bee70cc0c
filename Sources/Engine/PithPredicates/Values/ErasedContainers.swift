import Foundation

/// An optional of any type.
protocol AnyOptional {
  var wrapped: Any? { get }
}

extension Optional: AnyOptional {
  var wrapped: Any? { map { $0 } }
}

/// An array or a set of any type, Swift's or Foundation's.
protocol AnyList: Sequence {}

extension Array: AnyList {}
extension Set: AnyList {}
extension NSArray: AnyList {}
extension NSSet: AnyList {}
extension NSOrderedSet: AnyList {}

/// A dictionary of any key and value types.
protocol AnyDictionary {
  var allMembers: [Any] { get }
  func member(forKey key: String) -> Any?
}

extension Dictionary: AnyDictionary {
  var allMembers: [Any] { Array(values) }

  func member(forKey key: String) -> Any? {
    (key as? Key).flatMap { self[$0] }
  }
}

extension NSDictionary: AnyDictionary {
  var allMembers: [Any] { allValues }

  func member(forKey key: String) -> Any? {
    object(forKey: key)
  }
}

/// An object whose computed properties predicates can read.
package protocol KeyReadable {
  func readValue(forKey key: String) -> Any?
}

/// A range of any bound type.
protocol AnyRange {
  /// The first and last values inside the range.
  var inclusiveBounds: [Value] { get }
}

extension ClosedRange: AnyRange {
  var inclusiveBounds: [Value] { [Value(lowerBound), Value(upperBound)] }
}

extension Range: AnyRange {
  var inclusiveBounds: [Value] {
    let last: Value =
      switch Value(upperBound) {
      case .integer(let end) where end > .min: .integer(end - 1)
      case .real(let end): .real(end.nextDown)
      case .date(let end): .date(end.nextDown)
      case let end: end
      }
    return [Value(lowerBound), last]
  }
}
