import PithPredicates
import PithSQL
import PithStore

/// Values of some rows, as a table that a statement can read.
struct RowBatch {
  /// What one column holds of each row.
  struct Column: Sendable {
    enum Content: Sendable {
      case id, entity, version
      case slot(Int)
      /// The entity number of a to-one's target.
      case targetEntity(Int)
    }

    static let id: Column = Column(name: "Z_PK", type: .bigint, content: .id)
    static let entity: Column = Column(name: "Z_ENT", type: .bigint, content: .entity)
    static let version: Column = Column(name: "Z_OPT", type: .bigint, content: .version)

    let name: String
    let type: ColumnType
    let content: Content

    /// The columns that hold these properties.
    static func all(for properties: [PropertySchema], in layout: Layout) -> [Column] {
      properties.flatMap { property in
        let names = layout.columns(of: property)
        let value = Column(
          name: names.value, type: ColumnType(property), content: .slot(property.slot))
        let entity = names.entity.map {
          Column(name: $0, type: .bigint, content: .targetEntity(property.slot))
        }
        return [value, entity].compactMap(\.self)
      }
    }

    @inline(__always)
    func value(in row: borrowing Row) -> Value {
      switch content {
      case .id: return .integer(row.key.id)
      case .entity: return .integer(Int64(row.key.entity))
      case .version: return .integer(row.version)
      case .slot(let slot): return row.values.packed[slot]
      case .targetEntity(let slot):
        guard case .row(let target) = row.values[slot] else { return .null }
        return .integer(Int64(target.entity))
      }
    }

    @inline(__always)
    fileprivate func append(_ row: borrowing Row, to encoder: inout BinaryEncoder) throws {
      if type == .text, case .slot(let slot) = content,
        row.values.packed.withTextInCell(at: slot, { encoder.append(text: $0) }) != nil
      {
        return
      }
      try encoder.append(value(in: row), as: type)
    }

    /// Nil unless the column holds a text or data, which may be of any length.
    fileprivate var longSlot: Int? {
      if case .slot(let slot) = content, type.isLong { slot } else { nil }
    }
  }

  /// From so many rows on, a faster way for each row repays a few more round trips or statements.
  static let manyRows: Int = 100
  private static let rowLimit: Int = 10_000

  let rows: ArraySlice<Row>
  let columns: [Column]

  /// Whether COPY would add it faster than INSERT.
  var isLarge: Bool {
    rows.count >= Self.manyRows || rows.reduce(0) { $0 + byteCount(of: $1) } >= Connection.byteLimit
  }

  /// The same rows in batches that are each small enough to send at once.
  var pieces: [RowBatch] {
    var (pieces, start, size) = ([RowBatch](), rows.startIndex, 0)
    for index in rows.indices {
      size += byteCount(of: rows[index])
      let isFull = size >= Connection.byteLimit || index + 1 - start == Self.rowLimit
      guard isFull || index + 1 == rows.endIndex else { continue }
      pieces.append(RowBatch(rows: rows[start...index], columns: columns))
      (start, size) = (index + 1, 0)
    }
    return pieces
  }

  /// One value for each column if there is one row, and otherwise a list.
  func arguments() throws -> Arguments {
    var arguments = Arguments()
    for column in columns {
      if rows.count == 1 {
        try arguments.append(column.value(in: rows[rows.startIndex]), as: column.type)
      } else {
        try arguments.append(list: rows.lazy.map { column.value(in: $0) }, of: column.type)
      }
    }
    return arguments
  }

  /// Adds the rows to a table with COPY, in statements that are short enough for a server's timeout.
  func copy(into table: String, on connection: Connection) throws {
    for start in stride(from: rows.startIndex, to: rows.endIndex, by: Self.rowLimit) {
      let places = rows[start...].prefix(Self.rowLimit).indices
      try connection.copy(places, into: table, columns: columns.map(\.name)) { place, encoder in
        let row = rows[place]
        for index in columns.indices { try columns[index].append(row, to: &encoder) }
      }
    }
  }

  /// Of a row's texts and data.
  private func byteCount(of row: borrowing Row) -> Int {
    columns.indices.reduce(0) { $0 + (columns[$1].longSlot.map(row.values.packed.byteCount) ?? 0) }
  }
}

extension PackedRow {
  fileprivate func byteCount(at slot: Int) -> Int {
    switch tag(at: slot) {
    case .text: bytes(at: slot).count
    case .cell: cell(at: slot).pointee.byteCount
    default: 8
    }
  }
}

extension [RowBatch.Column] {
  var names: String { map(\.name).joined(separator: ", ") }
}
