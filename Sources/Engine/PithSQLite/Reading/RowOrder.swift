import Foundation
import PithModel
import PithPredicates
import PithSQL
import PithStore

/// Sorts rows that have been read by their own attributes and then their ids, as `ORDER BY` would.
struct RowOrder {
  private struct Key {
    let slot: Int
    let collation: Collation
    let isAscending: Bool
  }

  /// Holds, until a sort ends, the bytes that it compares and no row has.
  private final class Copies {
    private var blocks: [UnsafeMutableRawBufferPointer] = []

    deinit {
      for block in blocks { block.deallocate() }
    }

    func keep(_ bytes: UnsafeRawBufferPointer) -> UnsafeRawBufferPointer {
      let block = UnsafeMutableRawBufferPointer.allocate(byteCount: bytes.count, alignment: 1)
      block.copyMemory(from: bytes)
      blocks.append(block)
      return UnsafeRawBufferPointer(block)
    }
  }

  private static let sortableTypes: Set<NSAttributeType> = [
    .integer16AttributeType, .integer32AttributeType, .integer64AttributeType,
    .booleanAttributeType, .doubleAttributeType, .dateAttributeType, .stringAttributeType,
    .UUIDAttributeType,
  ]

  private let keys: [Key]

  /// Nil unless the plan sorts, and only by attributes whose values rows hold as they are stored.
  init?(of plan: QueryPlan) {
    keys = plan.orderings.compactMap { ordering in
      guard let attribute = ordering.ownAttribute, attribute.isInRow,
        Self.sortableTypes.contains(attribute.attributeType)
      else { return nil }
      return Key(
        slot: attribute.slot, collation: ordering.collation, isAscending: ordering.isAscending)
    }
    guard !keys.isEmpty, keys.count == plan.orderings.count else { return nil }
  }

  /// The places of the rows in this order.
  func places(of rows: [Row]) -> [Int32] {
    let copies = Copies()
    let sorter = RowSorter(ascending: keys.map(\.isAscending) + [true]) { row, key in
      guard key < keys.count else { return SortValue(rows[Int(row)].key.id) }
      return Self.value(for: keys[key], in: rows[Int(row)].values.packed, keepingIn: copies)
    }
    return withExtendedLifetime((rows, copies)) { sorter.sorted(0..<Int32(rows.count)) }
  }

  private static func value(for key: Key, in row: PackedRow, keepingIn copies: Copies) -> SortValue?
  {
    let tag = row.tag(at: key.slot)
    if tag == .uuid || (tag == .text && key.collation == .binary) {
      return SortValue(row.bytes(at: key.slot))
    }
    return switch row[key.slot] {
    case .bool, .integer: SortValue(row.integer(at: key.slot))
    case .real(let real), .date(let real): SortValue(real)
    case .text(let text): SortValue(key.collation.withSortKey(for: text, copies.keep))
    case .uuid(let uuid): SortValue(withUnsafeBytes(of: uuid.uuid, copies.keep))
    default: nil
    }
  }
}
