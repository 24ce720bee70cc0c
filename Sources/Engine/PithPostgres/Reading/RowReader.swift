import Foundation
import PithPredicates
import PithSQL
import PithStore

/// Decodes the rows of an entity and its descendants.
final class RowReader: Sendable {
  /// Where one slot comes from.
  private struct Field {
    enum Source {
      case nothing, text, integer, bool, real, date, uuid, key, other
    }

    var source: Source = .nothing
    var column: Int32 = 0
    /// The entity that a key leads to, or 0 if the next column says.
    var destination: Int32 = 0

    init(_ property: PropertySchema, column: Int32?) {
      guard let column else { return }
      self.column = column
      source =
        switch (ColumnType(property), property.attributeType) {
        case _ where property.kind == .toOne: .key
        case (.text, _): .text
        case (.bigint, _): .integer
        case (.boolean, _): .bool
        case (.uuid, _): .uuid
        case (_, .doubleAttributeType): .real
        case (_, .dateAttributeType): .date
        default: .other
        }
      guard source == .key, !property.destination.hasSubentities else { return }
      destination = property.destination.number
    }
  }

  let selection: RowSelection
  private let entity: EntitySchema
  private let number: Int32
  /// False if the table has rows of one entity only.
  private let selectsEntity: Bool
  /// The fields of each entity of the family by slot, one entity after another.
  private let fields: [Field]
  private let fieldRanges: [Range<Int>]

  init(_ entity: EntitySchema, layout: Layout) {
    selectsEntity = entity.root.hasSubentities
    // Most rows are never changed, and a NULL costs far less to send than a number.
    let selection = RowSelection(
      entity, in: layout, selectsEntity: selectsEntity, version: "nullif(t0.Z_OPT, 1::bigint)")
    self.selection = selection
    self.entity = entity
    number = entity.number
    fields = entity.family.flatMap(\.properties).map { Field($0, column: selection.column(of: $0)) }
    fieldRanges = entity.propertyRangesInFamily
  }

  /// The key in a row's first two columns. Throws for an entity that the model lacks.
  func key(_ row: Int32, of reply: Reply) throws -> RowKey {
    guard selectsEntity else { return RowKey(id: reply.integer(row, 0), entity: number) }
    let (id, number) = (reply.integer(row, 0), Int32(clamping: reply.integer(row, 1)))
    guard entity.includes(number) else {
      throw Self.unreadable("Row \(id) of \(entity.name) has the unknown entity \(number).")
    }
    return RowKey(id: id, entity: number)
  }

  func rows(of reply: Reply) throws -> [Row] {
    var arena = RowArena()
    return try reply.rows.map { try row($0, of: reply, in: &arena) }
  }

  /// Visits each row with its place in the reply, until `visit` returns false.
  @inline(__always)
  func walk(_ reply: Reply, in order: RowOrder?, visit: (Int32, consuming Row) throws -> Bool)
    throws
  {
    var arena = RowArena()
    if let places = order?.places(in: reply) {
      // Decoding is slower if it jumps about in the reply.
      var rows: [Row?] = try reply.rows.map { try row($0, of: reply, in: &arena) }
      for place in places {
        guard let row = rows[Int(place)].take(), try visit(place, row) else { return }
      }
      return
    }
    for place in reply.rows {
      guard try visit(place, row(place, of: reply, in: &arena)) else { return }
    }
  }

  private func row(_ row: Int32, of reply: Reply, in arena: inout RowArena) throws -> Row {
    let key = try key(row, of: reply)
    let range = fieldRanges[Int(key.entity - number)]
    let first = range.lowerBound
    @inline(__always) func pack(into packed: inout PackedRow.Builder, at slot: Int) -> Bool {
      let field = fields[first &+ slot]
      let bytes = field.source == .nothing ? nil : reply.bytes(row, field.column)
      return Self.pack(bytes, as: field, into: &packed, at: slot)
    }
    let values = try arena.row(count: range.count, pack: pack) { slot in
      try value(fields[first + slot], entity.schema[key.entity].properties[slot], row, of: reply)
    }
    let version = reply.bytes(row, selectsEntity ? 2 : 1)?.bigEndian(Int64.self) ?? 1
    return Row(key: key, version: version, values: values)
  }

  @inline(__always)
  private static func pack(
    _ bytes: UnsafeRawBufferPointer?, as field: Field, into row: inout PackedRow.Builder,
    at slot: Int
  ) -> Bool {
    guard let bytes else { return row.set(.null, at: slot) }
    var word: Int64 { bytes.bigEndian(Int64.self) }
    var real: Double { Double(bitPattern: UInt64(bitPattern: word)) }
    return switch field.source {
    case .text: EscapedText.isPlain(bytes) && row.set(text: bytes, at: slot)
    case .uuid: row.set(uuid: bytes, at: slot)
    case .bool: row.set(.bool(bytes.first != 0), at: slot)
    case _ where bytes.count != 8: false
    case .integer: row.set(.integer(word), at: slot)
    case .real: row.set(.real(real), at: slot)
    case .date: row.set(.date(real), at: slot)
    case .key where field.destination != 0:
      row.set(key: RowKey(id: word, entity: field.destination), at: slot)
    default: false
    }
  }

  private func value(_ field: Field, _ property: PropertySchema, _ row: Int32, of reply: Reply)
    throws -> Value
  {
    let stored = field.source == .nothing ? .null : reply.value(row, field.column)
    guard !stored.isNull else { return .null }
    if field.source == .key, let id = stored.wholeNumber {
      let number =
        field.destination != 0
        ? field.destination : Int32(clamping: reply.integer(row, field.column + 1))
      // 0 is a key whose row is missing.
      if number == 0 { return .null }
      if property.destination.includes(number) { return .row(RowKey(id: id, entity: number)) }
    } else if let value = stored.decoded(as: property.attributeType) {
      return value
    }
    throw Self.unreadable(
      "\(property.path) of row \(reply.integer(row, 0)) holds \(stored.summary), "
        + "which is not of its type.")
  }

  private static func unreadable(_ message: String) -> NSError {
    .coreData(CocoaError.fileReadCorruptFile.rawValue, message)
  }
}
