import CSQLite
import Foundation
import PithPredicates
import PithSQL
import PithStore

/// A prepared statement. It belongs to its connection's thread, and must not outlive it.
final class Statement {
  let handle: OpaquePointer
  let parameterCount: Int
  private let fileName: String
  /// A place for each parameter's bytes, since SQLite would allocate and free a copy at each bind.
  private var boundBytes: UnsafeMutableRawPointer?
  private var knownToSort: Bool?

  init(_ sql: String, on connection: Connection) throws {
    var prepared: OpaquePointer?
    let status: Int32 = sqlite3_prepare_v2(connection.handle, sql, -1, &prepared, nil)
    guard status == SQLITE_OK, let prepared else {
      throw sqliteError(status, on: connection.handle, name: connection.name)
    }
    handle = prepared
    parameterCount = Int(sqlite3_bind_parameter_count(prepared))
    fileName = connection.name
  }

  deinit {
    sqlite3_finalize(handle)
    boundBytes?.deallocate()
  }

  var isRunning: Bool { sqlite3_stmt_busy(handle) != 0 }

  /// Whether no index gives the rows in the order that it asks for, not even in part.
  func sortsAllRows(on connection: Connection) throws -> Bool {
    let sorts =
      try knownToSort
      ?? connection.execute("EXPLAIN QUERY PLAN " + String(cString: sqlite3_sql(handle)))
      .contains { $0.last?.text == "USE TEMP B-TREE FOR ORDER BY" }
    knownToSort = sorts
    return sorts
  }

  /// Moves to the next row, and returns false at the end.
  func step() throws -> Bool {
    switch sqlite3_step(handle) {
    case SQLITE_ROW: true
    case SQLITE_DONE: false
    case let status: throw failure(status)
    }
  }

  /// Ends the run, which lets go of its snapshot.
  func reset() {
    sqlite3_reset(handle)
  }

  /// Runs with the values that are bound already.
  func run() throws {
    defer { reset() }
    while try step() {}
  }

  func run(_ arguments: [Value]) throws {
    try bind(arguments)
    try run()
  }

  func allRows(_ arguments: [Value] = []) throws -> [[Value]] {
    var rows: [[Value]] = []
    try forEachRow(arguments) { row in
      rows.append(row)
      return true
    }
    return rows
  }

  /// Walks the rows until `visit` returns false.
  func forEachRow(_ arguments: [Value], visit: ([Value]) throws -> Bool) throws {
    try bind(arguments)
    defer { reset() }
    while try step(), try visit(values) {}
  }

  /// The current row.
  var values: [Value] { (0..<sqlite3_column_count(handle)).map { Value(sql: column($0)) } }

  func column(_ index: Int32) -> OpaquePointer {
    sqlite3_column_value(handle, index)
  }

  func integer(_ index: Int32) -> Int64 {
    sqlite3_column_int64(handle, index)
  }

  // MARK: Binding

  /// Binds from the first parameter on. Values that the statement has no place for are left out.
  func bind(_ arguments: [Value]) throws {
    for index in 0..<min(arguments.count, parameterCount) {
      try bind(arguments[index], at: Int32(index + 1))
    }
  }

  func bind(_ integer: Int64, at index: Int32) {
    sqlite3_bind_int64(handle, index, integer)
  }

  func bind(_ value: borrowing Value, at index: Int32) throws {
    let status: Int32
    switch copy value {
    case .null, .opaque:
      status = sqlite3_bind_null(handle, index)
    case .bool(let flag):
      status = sqlite3_bind_int64(handle, index, flag ? 1 : 0)
    case .integer(let whole):
      status = sqlite3_bind_int64(handle, index, whole)
    case .real(let real), .date(let real):
      status = sqlite3_bind_double(handle, index, real)
    case .decimal(let decimal):
      return try bind(DecimalDigits(decimal).value, at: index)
    case .text(var text):
      status = text.withUTF8 { bindText(UnsafeRawBufferPointer($0), at: index) }
    case .data(let data):
      status = data.withUnsafeBytes { bindBlob($0, at: index) }
    case .uuid(let uuid):
      status = withUnsafeBytes(of: uuid.uuid) { bindBlob($0, at: index) }
    case .row(let key):
      status = sqlite3_bind_int64(handle, index, key.id)
    case .object(let object):
      status = sqlite3_bind_int64(handle, index, object.rowKey.id)
    case .list(let values):
      status = ValueListTable.bind(values, to: handle, at: index)
    }
    guard status == SQLITE_OK else { throw failure(status) }
  }

  /// Binds a row's own bytes where it can, so the row must stay as it is until the statement has run.
  @inline(__always)
  func bind(slot: Int, of row: PackedRow, at index: Int32) throws {
    let status: Int32
    switch row.tag(at: slot) {
    case .null: status = sqlite3_bind_null(handle, index)
    case .bool, .integer: status = sqlite3_bind_int64(handle, index, row.integer(at: slot))
    case .real, .date: status = sqlite3_bind_double(handle, index, row.real(at: slot))
    case .text:
      let text = row.bytes(at: slot).assumingMemoryBound(to: CChar.self)
      status = sqlite3_bind_text(handle, index, text.baseAddress, Int32(text.count), nil)
    case .uuid, .row: return try bind(row[slot], at: index)
    case .cell:
      guard let bound = row.withTextInCell(at: slot, { bindText($0, at: index) }) else {
        return try bind(row.cell(at: slot).pointee, at: index)
      }
      status = bound
    }
    guard status == SQLITE_OK else { throw failure(status) }
  }

  private func bindText(_ bytes: UnsafeRawBufferPointer, at index: Int32) -> Int32 {
    let (start, owner): BoundBytes = place(bytes, at: index)
    return sqlite3_bind_text64(
      handle, index, start.assumingMemoryBound(to: CChar.self), UInt64(bytes.count), owner,
      UInt8(SQLITE_UTF8))
  }

  private func bindBlob(_ bytes: UnsafeRawBufferPointer, at index: Int32) -> Int32 {
    let (start, owner): BoundBytes = place(bytes, at: index)
    return sqlite3_bind_blob64(handle, index, start, UInt64(bytes.count), owner)
  }

  /// A nil owner tells SQLite that the bytes stay where they are.
  private typealias BoundBytes = (start: UnsafeRawPointer, owner: sqlite3_destructor_type?)

  private func place(_ bytes: UnsafeRawBufferPointer, at index: Int32) -> BoundBytes {
    let room: Int = 128
    guard let source: UnsafeRawPointer = bytes.baseAddress, bytes.count <= room,
      0 < index && index <= parameterCount
    else { return (nonNull(bytes.baseAddress), copiedBySQLite) }
    let places: UnsafeMutableRawPointer =
      boundBytes ?? .allocate(byteCount: room * parameterCount, alignment: 8)
    boundBytes = places
    let start: UnsafeMutableRawPointer = places + room * Int(index - 1)
    start.copyMemory(from: source, byteCount: bytes.count)
    return (UnsafeRawPointer(start), nil)
  }

  private func failure(_ status: Int32) -> any Error {
    sqliteError(status, on: sqlite3_db_handle(handle), name: fileName)
  }
}
