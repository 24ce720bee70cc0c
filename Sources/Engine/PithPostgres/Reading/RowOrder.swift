import Foundation
import PithPredicates
import PithSQL
import PithStore

/// Sorts a reply's rows by their own columns and then their ids, as `ORDER BY` would.
///
/// That takes a fraction of the server's time, which copies whole rows and takes them apart at each
/// comparison. It also leaves the work with the side that can be multiplied.
struct RowOrder: Sendable {
  private struct Key {
    let column: Int32
    var type: ColumnType = .bigint
    var isAscending: Bool = true
  }

  /// A row with one of its values.
  private struct Entry {
    /// The value's first eight bytes, in a form that sorts as a number.
    let head: UInt64
    /// All of a text, a UUID or data.
    let bytes: UnsafeRawBufferPointer?
    let row: Int32

    init(_ bytes: UnsafeRawBufferPointer, of type: ColumnType, in row: Int32) {
      let sign: UInt64 = 1 << 63
      let word =
        bytes.count >= 8
        ? bytes.bigEndian(UInt64.self) : bytes.reversed().reduce(0) { $0 >> 8 | UInt64($1) << 56 }
      self.row = row
      (head, self.bytes) =
        switch type {
        case .bigint: (word ^ sign, nil)
        // Both zeros come out alike.
        case .double: (word & sign == 0 ? word | sign : 0 &- word, nil)
        default: (word, bytes)
        }
    }

    /// Negative, zero or positive, as from `memcmp`.
    @inline(__always)
    func compare(to other: Entry) -> Int {
      guard head == other.head else { return head < other.head ? -1 : 1 }
      guard let bytes, let others = other.bytes, let first = bytes.baseAddress,
        let second = others.baseAddress
      else { return 0 }
      let order = memcmp(first, second, min(bytes.count, others.count))
      return order != 0 ? Int(order) : bytes.count - others.count
    }
  }

  private let keys: [Key]

  /// Nil if the plan sorts by anything but plain attributes of the fetched entity.
  init?(of plan: QueryPlan, in selection: RowSelection) {
    let keys = plan.orderings.compactMap { ordering -> Key? in
      guard case .path(let path) = ordering.operand, path.steps.count == 1,
        case let property = path.steps[0], property.kind == .attribute,
        case let type = ColumnType(property), type != .numeric,
        type != .text || ordering.collation == .binary
      else { return nil }
      return selection.column(of: property).map {
        Key(column: $0, type: type, isAscending: ordering.isAscending)
      }
    }
    guard keys.count == plan.orderings.count else { return nil }
    self.keys = keys + [Key(column: 0)]
  }

  /// By the id in a column, if there is one.
  init(groupedBy column: Int32?) {
    keys = [column, 0].compactMap { $0.map { Key(column: $0) } }
  }

  /// The places of a reply's rows in this order. Nil if they are in it already.
  func places(in reply: Reply) -> [Int32]? {
    if reply.rows.count < 2 || (keys.count == 1 && Self.idsAscend(in: reply)) { return nil }
    var rows = Array(reply.rows)
    withExtendedLifetime(reply) { sort(&rows, in: rows.indices, of: reply, byKey: 0) }
    return rows.elementsEqual(reply.rows) ? nil : rows
  }

  private static func idsAscend(in reply: Reply) -> Bool {
    var last = Int64.min
    return reply.rows.allSatisfy { exchange(&last, with: reply.integer($0, 0)) < last }
  }

  /// Sorts by one key, and then each run of ties by the next, which is read for those alone.
  private func sort(_ rows: inout [Int32], in range: Range<Int>, of reply: Reply, byKey place: Int)
  {
    guard range.count > 1, place < keys.count else { return }
    let key = keys[place]
    var (entries, nulls) = ([Entry](), [Int32]())
    entries.reserveCapacity(range.count)
    for row in rows[range] {
      if let bytes = reply.bytes(row, key.column) {
        entries.append(Entry(bytes, of: key.type, in: row))
      } else {
        nulls.append(row)
      }
    }
    let direction = key.isAscending ? 1 : -1
    entries.sort { $0.compare(to: $1) * direction < 0 }

    // NULL is the lowest value.
    let nullStart = key.isAscending ? range.lowerBound : range.upperBound - nulls.count
    let nullRange = nullStart..<nullStart + nulls.count
    rows.replaceSubrange(nullRange, with: nulls)
    sort(&rows, in: nullRange, of: reply, byKey: place + 1)

    let start = key.isAscending ? nullRange.upperBound : range.lowerBound
    var runStart = 0
    for index in entries.indices {
      rows[start + index] = entries[index].row
      guard index + 1 == entries.count || entries[index].compare(to: entries[index + 1]) != 0 else {
        continue
      }
      sort(&rows, in: start + runStart..<start + index + 1, of: reply, byKey: place + 1)
      runStart = index + 1
    }
  }
}
