import Foundation
import PithPredicates

/// A view of one row's values as bytes, which makes a string only when asked for it.
///
/// The bytes are the slot count and the size (four each), a word for each slot, a tag for each
/// slot, and then the texts, UUIDs and keys, to which their words give an offset and a length. In an
/// `EditedRow`, cells follow.
@usableFromInline package struct PackedRow {
  @usableFromInline package enum Tag: UInt8 {
    case null, bool, integer, real, date, text, uuid, row
    /// A whole `Value`, which is none of the first five. The word is its offset.
    case cell
  }

  /// What one slot holds.
  @usableFromInline struct Word {
    @usableFromInline let tag: Tag
    @usableFromInline let bits: UInt64

    @inlinable init(tag: Tag, bits: UInt64) {
      self.tag = tag
      self.bits = bits
    }
  }

  @usableFromInline package let start: UnsafeMutableRawPointer

  @inlinable init(start: UnsafeMutableRawPointer) {
    self.start = start
  }

  /// A row without slots.
  @inlinable static var empty: PackedRow {
    PackedRow(start: .init(mutating: ("\0\0\0\0\0\0\0\0" as StaticString).utf8Start))
  }

  @inlinable package var count: Int { Int(start.loadUnaligned(as: Int32.self)) }
  /// In bytes, without any cells. It is a multiple of eight.
  var size: Int { Int(start.loadUnaligned(fromByteOffset: 4, as: Int32.self)) }

  @inlinable package subscript(slot: Int) -> Value {
    @inline(__always) get {
      switch tag(at: slot) {
      case .null: .null
      case .bool: .bool(integer(at: slot) != 0)
      case .integer: .integer(integer(at: slot))
      case .real: .real(real(at: slot))
      case .date: .date(real(at: slot))
      case .uuid: .uuid(UUID(uuid: bytes(at: slot).loadUnaligned(as: uuid_t.self)))
      case .row: .row(bytes(at: slot).loadUnaligned(as: RowKey.self))
      case .text: .text(String(decoding: bytes(at: slot), as: UTF8.self))
      case .cell: cell(at: slot).pointee
      }
    }
  }

  // Each of the next four is for slots whose tag has been seen to fit.

  @inlinable @inline(__always)
  package func integer(at slot: Int) -> Int64 {
    start.load(fromByteOffset: (slot &+ 1) &* 8, as: Int64.self)
  }

  @inlinable @inline(__always)
  package func real(at slot: Int) -> Double {
    start.load(fromByteOffset: (slot &+ 1) &* 8, as: Double.self)
  }

  @inlinable @inline(__always)
  package func bytes(at slot: Int) -> UnsafeRawBufferPointer {
    let word = Int(integer(at: slot))
    return UnsafeRawBufferPointer(start: start + word >> 32, count: word & 0xFFFF_FFFF)
  }

  @inlinable @inline(__always)
  package func cell(at slot: Int) -> UnsafeMutablePointer<Value> {
    (start + Int(integer(at: slot))).assumingMemoryBound(to: Value.self)
  }

  /// Lends the UTF-8 of a text in a cell, without making a `Value` of it. Nil for any other slot.
  @inlinable @inline(__always)
  package func withTextInCell<Result>(at slot: Int, _ body: (UnsafeRawBufferPointer) -> Result)
    -> Result?
  {
    guard tag(at: slot) == .cell, case .text(var text) = cell(at: slot).pointee else { return nil }
    return text.withUTF8 { body(UnsafeRawBufferPointer($0)) }
  }

  /// What kind of value a slot holds, without making it.
  @inlinable @inline(__always)
  package func tag(at slot: Int) -> Tag {
    precondition(0 <= slot && slot < count, "The row has no such slot.")
    return start.load(fromByteOffset: (count &+ 1) &* 8 &+ slot, as: Tag.self)
  }

  @inlinable @inline(__always)
  func set(_ word: Word, at slot: Int, of count: Int) {
    start.storeBytes(of: word.bits, toByteOffset: (slot &+ 1) &* 8, as: UInt64.self)
    start.storeBytes(of: word.tag, toByteOffset: (count &+ 1) &* 8 &+ slot, as: Tag.self)
  }

  func copy(to destination: UnsafeMutableRawPointer) -> PackedRow {
    destination.copyMemory(from: start, byteCount: size)
    return PackedRow(start: destination)
  }
}

extension PackedRow.Word {
  /// Nil unless the value is nil, a number, a Boolean or a date.
  @inlinable @inline(__always)
  init?(_ value: borrowing Value) {
    switch value {
    case .null: self.init(tag: .null, bits: 0)
    case .bool(let flag): self.init(tag: .bool, bits: flag ? 1 : 0)
    case .integer(let whole): self.init(tag: .integer, bits: UInt64(bitPattern: whole))
    case .real(let real): self.init(tag: .real, bits: real.bitPattern)
    case .date(let time): self.init(tag: .date, bits: time.bitPattern)
    default: return nil
    }
  }
}

extension PackedRow {
  /// Fills a row in scratch memory. Each slot must be set, and a setter returns false if it cannot.
  @usableFromInline package struct Builder {
    /// The size of the largest packed row. A larger one gains little from packing.
    @inlinable package static var capacity: Int { 1024 }

    @usableFromInline let row: PackedRow
    @usableFromInline let count: Int
    @usableFromInline var size: Int

    /// `scratch` has `capacity` bytes. Nil if so many slots do not fit.
    @inlinable @inline(__always)
    package init?(count: Int, scratch: UnsafeMutableRawPointer) {
      size = 8 &+ count &* 9
      guard size <= Self.capacity else { return nil }
      scratch.storeBytes(of: Int32(truncatingIfNeeded: count), as: Int32.self)
      row = PackedRow(start: scratch)
      self.count = count
    }

    @inlinable @inline(__always)
    package func set(_ value: Value, at slot: Int) -> Bool {
      guard let word: Word = Word(value) else { return false }
      row.set(word, at: slot, of: count)
      return true
    }

    @inlinable @inline(__always)
    package mutating func set(text: UnsafeRawBufferPointer, at slot: Int) -> Bool {
      append(text, as: .text, at: slot)
    }

    @inlinable @inline(__always)
    package mutating func set(uuid: UnsafeRawBufferPointer, at slot: Int) -> Bool {
      uuid.count == 16 && append(uuid, as: .uuid, at: slot)
    }

    @inlinable @inline(__always)
    package mutating func set(key: RowKey, at slot: Int) -> Bool {
      withUnsafeBytes(of: key) { append($0, as: .row, at: slot) }
    }

    @inlinable @inline(__always)
    mutating func append(_ bytes: UnsafeRawBufferPointer, as tag: Tag, at slot: Int) -> Bool {
      guard bytes.count <= Self.capacity &- size else { return false }
      if let source = bytes.baseAddress { memcpy(row.start + size, source, bytes.count) }
      let place: UInt64 = UInt64(truncatingIfNeeded: size &<< 32 | bytes.count)
      row.set(Word(tag: tag, bits: place), at: slot, of: count)
      size &+= bytes.count
      return true
    }

    @inlinable @inline(__always)
    package func finish() -> PackedRow {
      let rounded: Int32 = Int32(truncatingIfNeeded: (size &+ 7) & ~7)
      row.start.storeBytes(of: rounded, toByteOffset: 4, as: Int32.self)
      return row
    }
  }
}
