import PithPredicates
import PithSQL
import PithStore

/// Sorts a reply's rows by their own columns and then their ids, as `ORDER BY` would.
///
/// Besides being quicker, that leaves the work with the side that can be multiplied.
struct RowOrder: Sendable {
  private struct Key {
    let column: Int32
    var type: ColumnType = .bigint
    var isAscending: Bool = true

    func value(of row: Int32, in reply: Reply) -> SortValue? {
      reply.bytes(row, column).map { bytes in
        switch type {
        case .bigint: SortValue(bytes.bigEndian(Int64.self))
        case .double: SortValue(Double(bitPattern: bytes.bigEndian(UInt64.self)))
        default: SortValue(bytes)
        }
      }
    }
  }

  private let keys: [Key]

  /// Nil if the plan sorts by anything but plain attributes of the fetched entity.
  init?(of plan: QueryPlan, in selection: RowSelection) {
    let keys = plan.orderings.compactMap { ordering -> Key? in
      guard let property = ordering.ownAttribute, case let type = ColumnType(property),
        type != .numeric,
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
    let sorter = RowSorter(ascending: keys.map(\.isAscending)) { keys[$1].value(of: $0, in: reply) }
    let rows = withExtendedLifetime(reply) { sorter.sorted(reply.rows) }
    return rows.elementsEqual(reply.rows) ? nil : rows
  }

  private static func idsAscend(in reply: Reply) -> Bool {
    var last = Int64.min
    return reply.rows.allSatisfy { exchange(&last, with: reply.integer($0, 0)) < last }
  }
}
