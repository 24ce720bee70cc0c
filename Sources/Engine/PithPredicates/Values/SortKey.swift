import Foundation

/// A value that is ready to be compared many times, as its text has been folded once.
package struct SortKey {
  let value: Value
  private let collation: Collation

  package init(_ value: Value, by collation: Collation) {
    if case .text = value, !collation.folding.isEmpty {
      (self.value, self.collation) = (collation.folding.fold(value), .binary)
    } else {
      (self.value, self.collation) = (value, collation)
    }
  }

  /// The other must be by the same collation.
  package func order(against other: SortKey) -> ComparisonResult {
    value.order(against: other.value, collation: collation)
  }
}
