internal import CICU
import Foundation

/// One of ICU's orders for the root locale, which serves every script and favours no language.
///
/// It is `Sendable` because ICU lets threads share a collator whose settings do not change.
package struct Collator: @unchecked Sendable {
  /// By letters, then accents, then with lower case first.
  package static let dictionary: Collator = Collator(ignoresCase: false, readsNumbers: false)
  package static let caseInsensitive: Collator = Collator(ignoresCase: true, readsNumbers: false)
  /// `dictionary`, with runs of digits compared as numbers.
  package static let numeric: Collator = Collator(ignoresCase: false, readsNumbers: true)

  private let handle: OpaquePointer

  private init(ignoresCase: Bool, readsNumbers: Bool) {
    guard let handle = icu_open_collator(ignoresCase, readsNumbers) else {
      preconditionFailure("Foundation's ICU has no collation data. Install Swift again.")
    }
    self.handle = handle
  }

  /// Changes whenever an upgrade of ICU may have changed the order or its keys.
  package var version: UInt32 { icu_collator_version(handle) }

  package func compare(utf8 left: UnsafeRawBufferPointer, _ right: UnsafeRawBufferPointer)
    -> ComparisonResult
  {
    let order = icu_compare(
      handle, left.assumingMemoryBound(to: UInt8.self).baseAddress, Int32(clamping: left.count),
      right.assumingMemoryBound(to: UInt8.self).baseAddress, Int32(clamping: right.count))
    return order < 0 ? .orderedAscending : order > 0 ? .orderedDescending : .orderedSame
  }

  /// Lends a key that sorts, byte by byte, as `compare` sorts the text.
  package func withSortKey<Result>(for text: String, _ body: (UnsafeRawBufferPointer) -> Result)
    -> Result
  {
    withUnsafeTemporaryAllocation(of: UInt16.self, capacity: text.utf8.count) { units in
      let count = Int32(clamping: units.initialize(from: text.utf16).index)
      var capacity = 256
      while true {
        let result = withUnsafeTemporaryAllocation(of: UInt8.self, capacity: capacity) { key in
          capacity = Int(
            icu_sort_key(handle, units.baseAddress, count, key.baseAddress, Int32(key.count)))
          // The last byte is a zero.
          return capacity <= key.count
            ? body(UnsafeRawBufferPointer(start: key.baseAddress, count: max(0, capacity - 1)))
            : nil as Result?
        }
        if let result { return result }
      }
    }
  }
}
