import Foundation
import PithPredicates
import PithSQL
import PithStore

/// Writes values in PostgreSQL's binary form, each after its length, as arguments, arrays and COPY
/// all take them.
struct BinaryEncoder {
  /// Only the first `count` are in use. Appending to an array would check its room for each part.
  private var storage: [UInt8] = []
  private(set) var count: Int = 0

  func withBytes<Result>(_ body: (UnsafeRawBufferPointer) throws -> Result) rethrows -> Result {
    try storage.withUnsafeBytes { try body(UnsafeRawBufferPointer(rebasing: $0[..<count])) }
  }

  /// Starts afresh, in the same memory.
  mutating func removeAll() {
    count = 0
  }

  mutating func append<Number: FixedWidthInteger & BitwiseCopyable>(number: Number) {
    fill(MemoryLayout<Number>.size) { $0.storeBytes(of: number.bigEndian, as: Number.self) }
  }

  /// What is not a number becomes NULL, as it does in SQLite.
  mutating func append(_ value: Value, as type: ColumnType) throws {
    switch (type, value) {
    case (_, .null):
      append(number: -1 as Int32)
    case (.bigint, .integer(let whole)):
      append(word: whole)
    case (.bigint, .row(let key)):
      append(word: key.id)
    case (.double, .date(let real)) where !real.isNaN, (.double, .real(let real)) where !real.isNaN:
      append(word: Int64(bitPattern: real.bitPattern))
    case (.text, .text(var text)):
      text.withUTF8 { append(text: UnsafeRawBufferPointer($0)) }
    case (.uuid, .uuid(let uuid)):
      withUnsafeBytes(of: uuid.uuid) { append(field: $0) }
    case (.bytea, .data(let data)):
      guard data.count < 1 << 29 else { throw Self.refusal(value, "a value may have 512 MB") }
      data.withUnsafeBytes { append(field: $0) }
    case (.numeric, .decimal(let decimal)):
      // With the digits that SQLite keeps, so that both stores give the same answers.
      try append(DecimalDigits(decimal).value, as: .numeric)
    default:
      try append(converting: value, to: type)
    }
  }

  mutating func append(list values: some Collection<Value>, of type: ColumnType) throws {
    let start = count
    // The length, then one dimension, whether NULLs may follow, their type, the count and base.
    for word in [0, 1, 1, type.oid, UInt32(values.count), 1] { append(number: word) }
    for value in values { try append(value, as: type) }
    let length = Int32(clamping: count - start - 4)
    storage.withUnsafeMutableBytes {
      $0.storeBytes(of: length.bigEndian, toByteOffset: start, as: Int32.self)
    }
  }

  private mutating func append(converting value: Value, to type: ColumnType) throws {
    switch (type, value.number) {
    case (_, let number?) where number.isNaN:
      try append(.null, as: type)
    case (.double, let number?):
      append(word: Int64(bitPattern: number.bitPattern))
    case (.boolean, let number?):
      withUnsafeBytes(of: number != 0) { append(field: $0) }
    case (.numeric, let number?):
      let whole = ColumnType(of: value) == .double ? nil : value.wholeNumber
      let words = Numeric.words(of: whole.map(Value.integer) ?? .real(number))
      append(number: Int32(2 * words.count))
      for word in words { append(number: word) }
    default:
      guard type == .bigint, let whole = value.wholeNumber else {
        throw Self.refusal(value, "it is no \(type.rawValue)")
      }
      append(word: whole)
    }
  }

  mutating func append(text utf8: UnsafeRawBufferPointer) {
    guard !EscapedText.isPlain(utf8) else { return append(field: utf8) }
    EscapedText.escape(utf8).withUnsafeBytes { append(field: $0) }
  }

  mutating func append(word: Int64) {
    fill(12) {
      $0.storeBytes(of: Int32(8).bigEndian, as: Int32.self)
      $0.storeBytes(of: word.bigEndian, toByteOffset: 4, as: Int64.self)
    }
  }

  private mutating func append(field: UnsafeRawBufferPointer) {
    fill(4 + field.count) { start in
      start.storeBytes(of: Int32(field.count).bigEndian, as: Int32.self)
      if let source = field.baseAddress {
        (start + 4).copyMemory(from: source, byteCount: field.count)
      }
    }
  }

  /// Has `write` fill the next so many bytes.
  @inline(__always)
  private mutating func fill(_ size: Int, _ write: (UnsafeMutableRawPointer) -> Void) {
    if count + size > storage.count { grow(by: size) }
    let start = count
    storage.withUnsafeMutableBytes { if let base = $0.baseAddress { write(base + start) } }
    count += size
  }

  private mutating func grow(by size: Int) {
    let capacity = max(256, 2 * count, count + size)
    storage = withBytes { bytes in
      Array(unsafeUninitializedCapacity: capacity) { buffer, filled in
        UnsafeMutableRawBufferPointer(buffer).copyMemory(from: bytes)
        filled = capacity
      }
    }
  }

  private static func refusal(_ value: Value, _ reason: String) -> NSError {
    .badRequest("PostgreSQL cannot take \(value.summary): \(reason).")
  }
}
