internal import CPostgres
import Foundation
import PithPredicates
import PithStore

/// The server's answer to one statement, with its rows in binary form.
final class Reply {
  private let handle: OpaquePointer
  private var filling: (column: Int32, bytes: UnsafeRawBufferPointer)?

  init(_ handle: OpaquePointer) {
    self.handle = handle
  }

  deinit {
    PQclear(handle)
  }

  var status: ExecStatusType { PQresultStatus(handle) }
  var rows: Range<Int32> { 0..<PQntuples(handle) }
  var byteCount: Int { PQresultMemorySize(handle) }
  /// What the server did, such as `COMMIT` or `UPDATE 3`.
  var tag: String { String(cString: PQcmdStatus(handle)) }

  /// How many rows the statement has inserted, updated or deleted.
  var changedRowCount: Int {
    status == PGRES_COMMAND_OK ? strtol(PQcmdTuples(handle), nil, 10) : 0
  }

  /// Nil if the statement succeeded.
  func failure(on name: String) -> (any Error)? {
    guard status != PGRES_COMMAND_OK, status != PGRES_TUPLES_OK else { return nil }
    func field(_ code: Unicode.Scalar) -> String? {
      PQresultErrorField(handle, Int32(code.value)).map { String(cString: $0) }
    }
    let state = field("C") ?? ""
    // Only the details of a dependency are wanted: others quote the row.
    let detail = state == "2BP01" || state == "0A000" ? field("D").map { ": " + $0 } : nil
    let message = field("M") ?? "an earlier statement failed"
    return NSError.postgres(state: state, message: message + (detail ?? ""), name: name)
  }

  // MARK: Values

  /// Nil for NULL. The bytes last as long as the reply.
  func bytes(_ row: Int32, _ column: Int32) -> UnsafeRawBufferPointer? {
    let length = PQgetlength(handle, row, column)
    guard length > 0 || PQgetisnull(handle, row, column) == 0 else {
      return filling?.column == column ? filling?.bytes : nil
    }
    return UnsafeRawBufferPointer(start: PQgetvalue(handle, row, column), count: Int(length))
  }

  /// Has a column of NULLs read as this `bigint`, which spares the server sending it with each row.
  func fill(_ column: Int32, with number: Int64) {
    let bytes = UnsafeMutableRawBufferPointer(start: PQresultAlloc(handle, 8), count: 8)
    bytes.storeBytes(of: number.bigEndian, as: Int64.self)
    filling = (column, UnsafeRawBufferPointer(bytes))
  }

  /// A `bigint`, or 0 for NULL.
  func integer(_ row: Int32, _ column: Int32) -> Int64 {
    bytes(row, column)?.bigEndian(Int64.self) ?? 0
  }

  /// A `bigint[]` without NULLs. Five words describe it, and each member follows its length.
  func integers(_ row: Int32, _ column: Int32) -> [Int64] {
    guard let list = bytes(row, column) else { return [] }
    return stride(from: 24, to: list.count, by: 12).map { list.bigEndian(Int64.self, at: $0) }
  }

  func value(_ row: Int32, _ column: Int32) -> Value {
    bytes(row, column).map { Value(binary: $0, ofType: PQftype(handle, column)) } ?? .null
  }

  func values(_ row: Int32) -> [Value] {
    (0..<PQnfields(handle)).map { value(row, $0) }
  }

  var allValues: [[Value]] { rows.map(values) }
}
