import Foundation

/// Sorts rows as `ORDER BY` would, in a fraction of the time: a database copies whole rows to sort
/// them, and takes them apart at each comparison.
package struct RowSorter {
  /// A row with one of its values.
  private struct Entry {
    let value: SortValue
    let row: Int32
  }

  /// For each key, whether it ascends.
  private let directions: [Bool]
  /// Gives a row's value for a key, or nil for NULL.
  private let value: (_ row: Int32, _ key: Int) -> SortValue?

  package init(ascending directions: [Bool], value: @escaping (Int32, Int) -> SortValue?) {
    self.directions = directions
    self.value = value
  }

  package func sorted(_ rows: Range<Int32>) -> [Int32] {
    var rows = Array(rows)
    sort(&rows, in: rows.indices, byKey: 0)
    return rows
  }

  /// Sorts by one key, and then each run of ties by the next, which is read for those alone.
  private func sort(_ rows: inout [Int32], in range: Range<Int>, byKey key: Int) {
    guard range.count > 1, key < directions.count else { return }
    let isAscending = directions[key]
    var (entries, nulls) = ([Entry](), [Int32]())
    entries.reserveCapacity(range.count)
    for row in rows[range] {
      if let value = value(row, key) {
        entries.append(Entry(value: value, row: row))
      } else {
        nulls.append(row)
      }
    }
    let direction = isAscending ? 1 : -1
    entries.sort { $0.value.compare(to: $1.value) * direction < 0 }

    // NULL is the lowest value.
    let nullStart = isAscending ? range.lowerBound : range.upperBound - nulls.count
    let nullRange = nullStart..<nullStart + nulls.count
    rows.replaceSubrange(nullRange, with: nulls)
    sort(&rows, in: nullRange, byKey: key + 1)

    let start = isAscending ? nullRange.upperBound : range.lowerBound
    var runStart = 0
    for index in entries.indices {
      rows[start + index] = entries[index].row
      let next = index + 1
      guard next == entries.count || entries[index].value.compare(to: entries[next].value) != 0
      else { continue }
      sort(&rows, in: start + runStart..<start + next, byKey: key + 1)
      runStart = next
    }
  }
}

/// A value in a form that is quick to compare with others of its kind.
package struct SortValue {
  private static var sign: UInt64 { 1 << 63 }

  /// The value's first eight bytes, in a form that sorts as a number.
  private let head: UInt64
  /// All of a text, a UUID or data.
  private let bytes: UnsafeRawBufferPointer

  package init(_ integer: Int64) {
    head = UInt64(bitPattern: integer) ^ Self.sign
    bytes = UnsafeRawBufferPointer(start: nil, count: 0)
  }

  /// Both zeros come out alike.
  package init(_ real: Double) {
    head = real.sign == .plus ? real.bitPattern | Self.sign : 0 &- real.bitPattern
    bytes = UnsafeRawBufferPointer(start: nil, count: 0)
  }

  /// The bytes must stay where they are until the sort ends.
  package init(_ bytes: UnsafeRawBufferPointer) {
    head =
      bytes.count >= 8
      ? bytes.loadUnaligned(as: UInt64.self).bigEndian
      : bytes.reversed().reduce(0) { $0 >> 8 | UInt64($1) << 56 }
    self.bytes = bytes
  }

  /// Negative, zero or positive, as from `memcmp`.
  @inline(__always)
  fileprivate func compare(to other: SortValue) -> Int {
    guard head == other.head else { return head < other.head ? -1 : 1 }
    let shared = min(bytes.count, other.bytes.count)
    if shared > 8, let first = bytes.baseAddress, let second = other.bytes.baseAddress,
      case let order = memcmp(first, second, shared), order != 0
    {
      return Int(order)
    }
    return bytes.count - other.bytes.count
  }
}
