import Foundation

/// An order for strings.
///
/// The localized orders are ICU's, and the same whatever the process's locale is.
package enum Collation: CaseIterable, Hashable, Sendable {
  /// By UTF-8 bytes.
  case binary
  /// By the bytes of the case-folded text.
  case caseInsensitive
  /// As in a dictionary: by letters, then accents, then with lower case first.
  case localized
  /// `localized`, with case ignored.
  case localizedCaseInsensitive
  /// As in the Finder: `localized`, with runs of digits compared as numbers.
  case localizedStandard

  /// Nil unless the order is a localized one.
  package var collator: Collator? {
    switch self {
    case .binary, .caseInsensitive: nil
    case .localized: .dictionary
    case .localizedCaseInsensitive: .caseInsensitive
    case .localizedStandard: .numeric
    }
  }

  /// What is folded out of both texts before they are compared.
  package var folding: TextOptions { self == .caseInsensitive ? .caseInsensitive : [] }

  /// Lends bytes that sort, compared one by one, as `compare` sorts the text.
  package func withSortKey<Result>(for text: String, _ body: (UnsafeRawBufferPointer) -> Result)
    -> Result
  {
    if let collator { return collator.withSortKey(for: text, body) }
    var folded = folding.fold(text)
    return folded.withUTF8 { body(UnsafeRawBufferPointer($0)) }
  }

  package func compare(_ left: String, _ right: String) -> ComparisonResult {
    var (left, right) = (folding.fold(left), folding.fold(right))
    return left.withUTF8 { first in
      right.withUTF8 { second in
        let (first, second) = (UnsafeRawBufferPointer(first), UnsafeRawBufferPointer(second))
        return collator?.compare(utf8: first, second) ?? ComparisonResult(bytes: first, second)
      }
    }
  }
}
