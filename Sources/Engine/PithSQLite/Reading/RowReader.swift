import CSQLite
import Foundation
import PithModel
import PithPredicates
import PithSQL
import PithStore

/// Selects and decodes the rows of an entity and its descendants.
final class RowReader: Sendable {
  /// Where one slot comes from.
  private struct Field {
    enum Source {
      case nothing, text, integer, bool, real, date, uuid, external, other
      /// A to-one to one entity.
      case key
      /// A to-one to several entities. The next column says which.
      case keyWithEntity
    }

    var source: Source = .nothing
    var column: Int32 = 0
    /// The first entity that a key may lead to.
    var destination: Int32 = 0
  }

  let selection: RowSelection
  private let entity: EntitySchema
  private let firstNumber: Int64
  /// The fields of each entity of the family by slot, one entity after another.
  private let fields: [Field]
  private let fieldRanges: [Range<Int>]
  private let externalData: ExternalData

  init(_ entity: EntitySchema, layout: Layout, externalData: ExternalData) {
    let selection = RowSelection(entity, in: layout)
    func field(for property: PropertySchema) -> Field {
      guard let column = selection.column(of: property) else { return Field() }
      return Field(
        source: Self.source(of: property), column: column,
        destination: property.kind == .toOne ? property.destination.number : 0)
    }
    self.selection = selection
    self.entity = entity
    self.firstNumber = Int64(entity.number)
    self.fields = entity.family.flatMap(\.properties).map(field)
    self.fieldRanges = entity.propertyRangesInFamily
    self.externalData = externalData
  }

  private static func source(of property: PropertySchema) -> Field.Source {
    if property.kind == .toOne {
      return property.destination.hasSubentities ? .keyWithEntity : .key
    }
    if property.usesExternalStorage { return .external }
    if property.attributeType.integerRange != nil { return .integer }
    return switch property.attributeType {
    case .stringAttributeType, .URIAttributeType: .text
    case .booleanAttributeType: .bool
    case .doubleAttributeType: .real
    case .dateAttributeType: .date
    case .UUIDAttributeType: .uuid
    default: .other
    }
  }

  /// The key in a statement's first two columns. Throws for an entity that the model lacks.
  @inline(__always)
  func key(_ statement: Statement) throws -> RowKey {
    let id: Int64 = statement.integer(0)
    let number: Int64 = statement.integer(1)
    guard number >= firstNumber, number - firstNumber < fieldRanges.count else {
      throw Catalog.unreadable("Row \(id) of \(entity.name) has the unknown entity \(number).")
    }
    return RowKey(id: id, entity: Int32(number))
  }

  /// The statement's current row. Throws for a value that its attribute cannot hold.
  func row(_ statement: Statement, in arena: inout RowArena) throws -> Row {
    let key: RowKey = try key(statement)
    let range: Range<Int> = fieldRanges[Int(Int64(key.entity) - firstNumber)]
    let first = range.lowerBound
    @inline(__always) func pack(into row: inout PackedRow.Builder, at slot: Int) -> Bool {
      Self.pack(fields[first &+ slot], from: statement, into: &row, at: slot)
    }
    let values = try arena.row(count: range.count, pack: pack) { slot in
      try value(fields[first + slot], at: slot, from: statement, of: key)
    }
    return Row(key: key, version: statement.integer(2), values: values)
  }

  @inline(never)
  private func value(_ field: Field, at slot: Int, from statement: Statement, of key: RowKey) throws
    -> Value
  {
    let property = entity.schema[key.entity].properties[slot]
    if let value = try decode(field, of: property, from: statement) { return value }
    let found = Value(sql: statement.column(field.column))
    throw Catalog.unreadable(
      "\(property.path) of row \(key.id) holds \(found.summary), which is not of its type.")
  }

  @inline(__always)
  private static func pack(
    _ field: Field, from statement: Statement, into row: inout PackedRow.Builder, at slot: Int
  ) -> Bool {
    if case .nothing = field.source { return row.set(.null, at: slot) }
    let value: OpaquePointer = statement.column(field.column)
    let type: Int32 = sqlite3_value_type(value)
    if type == SQLITE_NULL { return row.set(.null, at: slot) }
    return switch field.source {
    case .text where type == SQLITE_TEXT:
      row.set(text: UnsafeRawBufferPointer(sql: value), at: slot)
    case .uuid where type == SQLITE_BLOB:
      row.set(uuid: UnsafeRawBufferPointer(sql: value), at: slot)
    case .integer where type == SQLITE_INTEGER:
      row.set(.integer(sqlite3_value_int64(value)), at: slot)
    case .bool where type == SQLITE_INTEGER:
      row.set(.bool(sqlite3_value_int64(value) != 0), at: slot)
    case .real where type == SQLITE_FLOAT: row.set(.real(sqlite3_value_double(value)), at: slot)
    case .date where type == SQLITE_FLOAT || type == SQLITE_INTEGER:
      row.set(.date(sqlite3_value_double(value)), at: slot)
    case .key where type == SQLITE_INTEGER:
      row.set(key: RowKey(id: sqlite3_value_int64(value), entity: field.destination), at: slot)
    default: false
    }
  }

  private func decode(_ field: Field, of property: PropertySchema, from statement: Statement) throws
    -> Value?
  {
    if case .nothing = field.source { return .null }
    let value: OpaquePointer = statement.column(field.column)
    guard sqlite3_value_type(value) != SQLITE_NULL else { return .null }
    switch field.source {
    case .nothing:
      return .null
    case .text:
      return .text(String(sql: value))
    case .integer:
      return Value(sql: value).stored(as: .integer64AttributeType)
    case .uuid:
      return Value(uuidBytes: UnsafeRawBufferPointer(sql: value))
    case .bool, .real, .date, .other:
      return Value(sql: value).decoded(as: property.attributeType)
    case .external:
      return .data(try externalData.read(Data(UnsafeRawBufferPointer(sql: value))))
    case .key:
      return .row(RowKey(id: sqlite3_value_int64(value), entity: field.destination))
    case .keyWithEntity:
      let number: Int64 = statement.integer(field.column + 1)
      // 0 is a key whose row is missing.
      guard property.destination.includes(Int32(clamping: number)) else {
        return number == 0 ? .null : nil
      }
      return .row(RowKey(id: sqlite3_value_int64(value), entity: Int32(number)))
    }
  }
}
