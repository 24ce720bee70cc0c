import Foundation
import PithPredicates

/// A row's values by slot.
///
/// A row that has just been read is packed into one buffer, and makes a string only when asked for
/// it. That halves its memory and spares most allocations. Setting a number keeps it packed;
/// setting anything else turns it into an array.
package struct RowValues: RandomAccessCollection, MutableCollection, ExpressibleByArrayLiteral,
  Sendable
{
  @usableFromInline package var cells: [Value]
  /// Empty unless packed. It holds the count, a word for each slot, a tag for each, and the bytes.
  @usableFromInline package var words: [UInt64] = []

  @inlinable package init(_ cells: [Value]) {
    self.cells = cells
  }

  @inlinable package init(arrayLiteral cells: Value...) {
    self.cells = cells
  }

  @inlinable package var startIndex: Int { 0 }
  @inlinable package var endIndex: Int {
    isPacked ? Int(truncatingIfNeeded: words[0]) : cells.count
  }
  @inlinable package var isEmpty: Bool { !isPacked && cells.isEmpty }
  /// A packed row holds no reference to any object.
  @inlinable package var isPacked: Bool { !words.isEmpty }

  @inlinable package subscript(slot: Int) -> Value {
    @inline(__always) get { isPacked ? unpack(slot) : cells[slot] }
    set {
      if isPacked { setPacked(newValue, at: slot) } else { cells[slot] = newValue }
    }
  }

  // MARK: The packed form

  @usableFromInline package enum Tag: UInt8 {
    case null, bool, integer, real, date, text, uuid, row
  }

  @inlinable @inline(__always)
  package func unpack(_ slot: Int) -> Value {
    let count: Int = endIndex
    precondition(0 <= slot && slot < count, "The row has no such slot.")
    return words.withUnsafeBufferPointer { words in
      let base: UnsafeRawPointer = UnsafeRawPointer(words.baseAddress.unsafelyUnwrapped)
      let word: UInt64 = words[slot &+ 1]
      var bytes: UnsafeRawPointer { base + Int(truncatingIfNeeded: word >> 32) }
      switch base.load(fromByteOffset: (count &+ 1) &* 8 &+ slot, as: Tag.self) {
      case .null: return .null
      case .bool: return .bool(word != 0)
      case .integer: return .integer(Int64(bitPattern: word))
      case .real: return .real(Double(bitPattern: word))
      case .date: return .date(Double(bitPattern: word))
      case .uuid: return .uuid(UUID(uuid: bytes.loadUnaligned(as: uuid_t.self)))
      case .row: return .row(bytes.loadUnaligned(as: RowKey.self))
      case .text:
        let text: UnsafeBufferPointer<UInt8> = .init(
          start: bytes.assumingMemoryBound(to: UInt8.self), count: Int(word & 0xFFFF_FFFF))
        return .text(String(decoding: text, as: UTF8.self))
      }
    }
  }

  @usableFromInline package mutating func setPacked(_ value: Value, at slot: Int) {
    let count: Int = endIndex
    precondition(0 <= slot && slot < count, "The row has no such slot.")
    let didFit: Bool = words.withUnsafeMutableBytes { bytes in
      Packer(base: bytes.baseAddress.unsafelyUnwrapped, count: count).set(value, at: slot)
    }
    guard !didFit else { return }
    self = RowValues(Array(self))
    cells[slot] = value
  }
}

extension RowValues {
  /// Fills a packed row. Each slot must be set, and a setter returns false if it cannot.
  struct Packer {
    /// The size of the largest packed row. It fits on the stack while it is being filled.
    fileprivate static var capacity: Int { 1024 }

    private let base: UnsafeMutableRawPointer
    private let count: Int
    fileprivate private(set) var size: Int

    fileprivate init(base: UnsafeMutableRawPointer, count: Int) {
      self.base = base
      self.count = count
      size = 8 &+ count &* 9
    }

    /// Takes nil, a number, a Boolean or a date.
    @inline(__always)
    func set(_ value: Value, at slot: Int) -> Bool {
      switch value {
      case .null: set(.null, 0, at: slot)
      case .bool(let flag): set(.bool, flag ? 1 : 0, at: slot)
      case .integer(let whole): set(.integer, UInt64(bitPattern: whole), at: slot)
      case .real(let real): set(.real, real.bitPattern, at: slot)
      case .date(let time): set(.date, time.bitPattern, at: slot)
      default: return false
      }
      return true
    }

    @inline(__always)
    mutating func set(text: UnsafeRawBufferPointer, at slot: Int) -> Bool {
      append(text, as: .text, at: slot)
    }

    @inline(__always)
    mutating func set(uuid: UnsafeRawBufferPointer, at slot: Int) -> Bool {
      uuid.count == 16 && append(uuid, as: .uuid, at: slot)
    }

    @inline(__always)
    mutating func set(key: RowKey, at slot: Int) -> Bool {
      Swift.withUnsafeBytes(of: key) { append($0, as: .row, at: slot) }
    }

    @inline(__always)
    private func set(_ tag: Tag, _ word: UInt64, at slot: Int) {
      base.storeBytes(of: word, toByteOffset: (slot &+ 1) &* 8, as: UInt64.self)
      base.storeBytes(of: tag, toByteOffset: (count &+ 1) &* 8 &+ slot, as: Tag.self)
    }

    @inline(__always)
    private mutating func append(_ bytes: UnsafeRawBufferPointer, as tag: Tag, at slot: Int) -> Bool
    {
      guard bytes.count <= Self.capacity &- size else { return false }
      if let source = bytes.baseAddress { memcpy(base + size, source, bytes.count) }
      set(tag, UInt64(truncatingIfNeeded: size << 32 | bytes.count), at: slot)
      size &+= bytes.count
      return true
    }
  }

  /// A packed row, or nil if `fill` gives up or the row is too large to gain from packing.
  @inline(__always)
  static func packing(count: Int, fill: (inout Packer) -> Bool) -> RowValues? {
    withUnsafeTemporaryAllocation(byteCount: Packer.capacity, alignment: 8) { scratch in
      guard let base: UnsafeMutableRawPointer = scratch.baseAddress else { return nil }
      var packer: Packer = Packer(base: base, count: count)
      guard packer.size <= Packer.capacity, fill(&packer) else { return nil }
      base.storeBytes(of: UInt64(count), as: UInt64.self)
      var row: RowValues = []
      row.words = Array(
        UnsafeBufferPointer(
          start: base.assumingMemoryBound(to: UInt64.self), count: (packer.size + 7) / 8))
      return row
    }
  }
}
