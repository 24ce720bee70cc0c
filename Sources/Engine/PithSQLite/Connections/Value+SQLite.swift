import CSQLite
import Foundation
import PithPredicates
import PithSQL
import PithStore

/// `SQLITE_TRANSIENT`, a macro that Swift does not import.
var copiedBySQLite: sqlite3_destructor_type {
  unsafeBitCast(-1, to: sqlite3_destructor_type.self)
}

/// An empty buffer may have no address, which SQLite would store as NULL.
func nonNull(_ address: UnsafeRawPointer?) -> UnsafeRawPointer {
  address ?? UnsafeRawPointer(("" as StaticString).utf8Start)
}

extension Value {
  /// An SQLite value in its own storage class.
  init(sql value: OpaquePointer?) {
    switch sqlite3_value_type(value) {
    case SQLITE_INTEGER: self = .integer(sqlite3_value_int64(value))
    case SQLITE_FLOAT: self = .real(sqlite3_value_double(value))
    case SQLITE_TEXT: self = .text(String(sql: value))
    case SQLITE_BLOB: self = .data(Data(UnsafeRawBufferPointer(sql: value)))
    default: self = .null
    }
  }

  /// Makes this the result of an SQL function or of a virtual table's column.
  func give(to context: OpaquePointer?) {
    switch self {
    case .null, .opaque, .list: sqlite3_result_null(context)
    case .bool(let flag): sqlite3_result_int(context, flag ? 1 : 0)
    case .integer(let whole): sqlite3_result_int64(context, whole)
    case .real(let real), .date(let real): sqlite3_result_double(context, real)
    case .decimal(let decimal): DecimalDigits(decimal).value.give(to: context)
    case .text(let text): sqlite3_result_text(context, text, Int32(text.utf8.count), copiedBySQLite)
    case .uuid(let uuid): Value.data(withUnsafeBytes(of: uuid.uuid) { Data($0) }).give(to: context)
    case .row(let key): sqlite3_result_int64(context, key.id)
    case .object(let object): sqlite3_result_int64(context, object.rowKey.id)
    case .data(let data):
      data.withUnsafeBytes {
        sqlite3_result_blob64(context, nonNull($0.baseAddress), UInt64($0.count), copiedBySQLite)
      }
    }
  }
}

extension String {
  init(sql value: OpaquePointer?) {
    let start: UnsafePointer<UInt8>? = sqlite3_value_text(value)
    let bytes: UnsafeBufferPointer<UInt8> = UnsafeBufferPointer(
      start: start, count: start == nil ? 0 : Int(sqlite3_value_bytes(value)))
    self.init(decoding: bytes, as: UTF8.self)
  }
}

extension UnsafeRawBufferPointer {
  /// Valid until the statement moves on.
  init(sql value: OpaquePointer?) {
    let start: UnsafeRawPointer? = sqlite3_value_blob(value)
    self.init(start: start, count: start == nil ? 0 : Int(sqlite3_value_bytes(value)))
  }
}
