import CSQLite
import Foundation
import PithModel
import PithPredicates

/// Selects and decodes the rows of an entity and its descendants.
final class RowReader: Sendable {
  /// Where one slot comes from.
  private struct Field {
    enum Source {
      case nothing, text, integer, bool, real, date, uuid
      case other(NSAttributeType)
      case external
      /// A to-one to these entities. If there are several, the next column says which.
      case key(first: Int32, last: Int32)
    }

    var source: Source = .nothing
    var column: Int32 = 0
  }

  /// The select list, over the alias `t0`.
  let columns: String
  let columnCount: Int32
  private let entity: EntitySchema
  private let firstNumber: Int64
  /// For each entity of the family, its fields by slot.
  private let fields: [[Field]]
  private let externalData: ExternalData

  init(_ entity: EntitySchema, layout: Layout, externalData: ExternalData) {
    var selected: [String] = ["t0.Z_PK", "t0.Z_ENT", "t0.Z_OPT"]
    var known: [Int: Field] = [:]
    for property in entity.family.flatMap(\.rowProperties) where known[property.id] == nil {
      let columns: Layout.Columns = layout.columns(of: property)
      known[property.id] = Field(source: Self.source(of: property), column: Int32(selected.count))
      selected.append("t0.\(columns.value)")
      guard property.kind == .toOne, property.destination.hasSubentities else { continue }
      let lookup: String =
        "(SELECT e.Z_ENT FROM \(layout.table(of: property.destination)) e "
        + "WHERE e.Z_PK = t0.\(columns.value))"
      selected.append(columns.entity.map { "ifnull(t0.\($0), \(lookup))" } ?? lookup)
    }
    self.columns = selected.joined(separator: ", ")
    self.columnCount = Int32(selected.count)
    self.entity = entity
    self.firstNumber = Int64(entity.number)
    self.fields = entity.family.map { $0.properties.map { known[$0.id] ?? Field() } }
    self.externalData = externalData
  }

  private static func source(of property: PropertySchema) -> Field.Source {
    if property.kind == .toOne {
      return .key(first: property.destination.number, last: property.destination.lastNumber)
    }
    if property.usesExternalStorage { return .external }
    if property.attributeType.integerRange != nil { return .integer }
    return switch property.attributeType {
    case .stringAttributeType, .URIAttributeType: .text
    case .booleanAttributeType: .bool
    case .doubleAttributeType: .real
    case .dateAttributeType: .date
    case .UUIDAttributeType: .uuid
    default: .other(property.attributeType)
    }
  }

  /// The key in a statement's first two columns. Throws for an entity that the model lacks.
  func key(_ statement: Statement) throws -> RowKey {
    let id: Int64 = statement.integer(0)
    let number: Int64 = statement.integer(1)
    guard number >= firstNumber, number - firstNumber < fields.count else {
      throw Catalog.unreadable("Row \(id) of \(entity.name) has the unknown entity \(number).")
    }
    return RowKey(id: id, entity: Int32(number))
  }

  /// The statement's current row. Throws for a value that its attribute cannot hold.
  func row(_ statement: Statement) throws -> Row {
    let key: RowKey = try key(statement)
    let fields: [Field] = fields[Int(Int64(key.entity) - firstNumber)]
    if let packed = packed(fields, from: statement) {
      return Row(key: key, version: statement.integer(2), values: packed)
    }
    let values: [Value] = try Array(unsafeUninitializedCapacity: fields.count) { values, count in
      for field in fields {
        guard let value = try decode(field, from: statement) else {
          throw invalid(Value(sql: statement.column(field.column)), slot: count, of: key)
        }
        values.initializeElement(at: count, to: value)
        count += 1
      }
    }
    return Row(key: key, version: statement.integer(2), values: RowValues(values))
  }

  /// Nil for a row with a long text or a value of an unexpected kind, which `decode` deals with.
  @inline(__always)
  private func packed(_ fields: [Field], from statement: Statement) -> RowValues? {
    RowValues.packing(count: fields.count) { packer in
      for (slot, field) in fields.enumerated() {
        if case .nothing = field.source {
          _ = packer.set(.null, at: slot)
          continue
        }
        let value: OpaquePointer = statement.column(field.column)
        let didFit: Bool =
          switch (field.source, sqlite3_value_type(value)) {
          case (_, SQLITE_NULL): packer.set(.null, at: slot)
          case (.text, SQLITE_TEXT): packer.set(text: UnsafeRawBufferPointer(sql: value), at: slot)
          case (.uuid, SQLITE_BLOB): packer.set(uuid: UnsafeRawBufferPointer(sql: value), at: slot)
          case (.integer, SQLITE_INTEGER):
            packer.set(.integer(sqlite3_value_int64(value)), at: slot)
          case (.bool, SQLITE_INTEGER): packer.set(.bool(sqlite3_value_int64(value) != 0), at: slot)
          case (.real, SQLITE_FLOAT): packer.set(.real(sqlite3_value_double(value)), at: slot)
          case (.date, SQLITE_FLOAT), (.date, SQLITE_INTEGER):
            packer.set(.date(sqlite3_value_double(value)), at: slot)
          case (.key(let first, let last), SQLITE_INTEGER) where first == last:
            packer.set(key: RowKey(id: sqlite3_value_int64(value), entity: first), at: slot)
          default: false
          }
        guard didFit else { return false }
      }
      return true
    }
  }

  private func decode(_ field: Field, from statement: Statement) throws -> Value? {
    if case .nothing = field.source { return .null }
    let value: OpaquePointer = statement.column(field.column)
    guard sqlite3_value_type(value) != SQLITE_NULL else { return .null }
    switch field.source {
    case .nothing:
      return .null
    case .text:
      return .text(String(sql: value))
    case .bool:
      return Value(sql: value).stored(as: .booleanAttributeType)
    case .real:
      return Value(sql: value).stored(as: .doubleAttributeType)
    case .date:
      return Value(sql: value).stored(as: .dateAttributeType)
    case .integer:
      return Value(sql: value).stored(as: .integer64AttributeType)
    case .uuid:
      return Self.uuid(UnsafeRawBufferPointer(sql: value))
    case .other(let type):
      return Self.decode(Value(sql: value), as: type)
    case .external:
      return .data(try externalData.read(Data(UnsafeRawBufferPointer(sql: value))))
    case .key(let first, let last):
      let number: Int64 = first == last ? Int64(first) : statement.integer(field.column + 1)
      // 0 is a key whose row is missing.
      guard Int64(first) <= number, number <= last else { return number == 0 ? .null : nil }
      return .row(RowKey(id: sqlite3_value_int64(value), entity: Int32(number)))
    }
  }

  /// A value in SQLite's storage class as an attribute of this type, or nil if it cannot be one.
  static func decode(_ value: Value, as type: NSAttributeType) -> Value? {
    switch (type, value) {
    case (.UUIDAttributeType, .data(let data)): data.withUnsafeBytes(uuid)
    case (.transformableAttributeType, .data), (.undefinedAttributeType, _): value
    default: value.stored(as: type)
    }
  }

  private static func uuid(_ bytes: UnsafeRawBufferPointer) -> Value? {
    bytes.count == 16 ? .uuid(UUID(uuid: bytes.loadUnaligned(as: uuid_t.self))) : nil
  }

  private func invalid(_ value: Value, slot: Int, of key: RowKey) -> NSError {
    let property: PropertySchema = entity.schema[key.entity].properties[slot]
    return Catalog.unreadable(
      "\(property.path) of row \(key.id) holds \(value.summary), which is not of its type.")
  }
}
