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
    get { isPacked ? unpack(slot) : cells[slot] }
    set {
      if isPacked { setPacked(newValue, at: slot) } else { cells[slot] = newValue }
    }
  }

  // MARK: The packed form

  fileprivate enum Tag: UInt8 {
    case null, bool, integer, real, date, text, uuid, row
  }

  @usableFromInline package func unpack(_ slot: Int) -> Value {
    let (count, word): (Int, UInt64) = (endIndex, words[slot + 1])
    precondition(0 <= slot && slot < count, "The row has no such slot.")
    return words.withUnsafeBytes { bytes in
      let offset: Int = Int(truncatingIfNeeded: word >> 32)
      switch Tag(rawValue: bytes[(count + 1) * 8 + slot]) {
      case .null, nil: return .null
      case .bool: return .bool(word != 0)
      case .integer: return .integer(Int64(bitPattern: word))
      case .real: return .real(Double(bitPattern: word))
      case .date: return .date(Double(bitPattern: word))
      case .uuid:
        return .uuid(UUID(uuid: bytes.loadUnaligned(fromByteOffset: offset, as: uuid_t.self)))
      case .row: return .row(bytes.loadUnaligned(fromByteOffset: offset, as: RowKey.self))
      case .text:
        let text: UnsafeRawBufferPointer = .init(
          rebasing: bytes[offset..<offset + Int(word & 0xFFFF_FFFF)])
        return .text(String(decoding: text.assumingMemoryBound(to: UInt8.self), as: UTF8.self))
      }
    }
  }

  @usableFromInline package mutating func setPacked(_ value: Value, at slot: Int) {
    let count: Int = endIndex
    precondition(0 <= slot && slot < count, "The row has no such slot.")
    guard let (tag, word) = Self.word(for: value) else {
      self = RowValues(Array(self))
      cells[slot] = value
      return
    }
    words.withUnsafeMutableBytes { Packer(buffer: $0, count: count).set(tag, word, at: slot) }
  }

  @inline(__always)
  fileprivate static func word(for value: borrowing Value) -> (Tag, UInt64)? {
    switch copy value {
    case .null: (.null, 0)
    case .bool(let flag): (.bool, flag ? 1 : 0)
    case .integer(let whole): (.integer, UInt64(bitPattern: whole))
    case .real(let real): (.real, real.bitPattern)
    case .date(let time): (.date, time.bitPattern)
    default: nil
    }
  }
}

extension RowValues {
  /// Fills a packed row, whose slots start out null.
  struct Packer {
    private let buffer: UnsafeMutableRawBufferPointer
    private let count: Int
    private var end: Int

    fileprivate init(buffer: UnsafeMutableRawBufferPointer, count: Int) {
      self.buffer = buffer
      self.count = count
      end = 8 + count * 9
    }

    /// Takes a number, a Boolean or a date.
    @inline(__always)
    func set(_ value: Value, at slot: Int) {
      if let (tag, word) = RowValues.word(for: value) { set(tag, word, at: slot) }
    }

    mutating func set(text: UnsafeRawBufferPointer, at slot: Int) {
      append(text, as: .text, at: slot)
    }
    mutating func set(uuid: UnsafeRawBufferPointer, at slot: Int) {
      append(uuid, as: .uuid, at: slot)
    }

    mutating func set(key: RowKey, at slot: Int) {
      Swift.withUnsafeBytes(of: key) { append($0, as: .row, at: slot) }
    }

    @inline(__always)
    fileprivate func set(_ tag: Tag, _ word: UInt64, at slot: Int) {
      buffer.storeBytes(of: word, toByteOffset: (slot + 1) * 8, as: UInt64.self)
      buffer[(count + 1) * 8 + slot] = tag.rawValue
    }

    @inline(__always)
    private mutating func append(_ bytes: UnsafeRawBufferPointer, as tag: Tag, at slot: Int) {
      precondition(end + bytes.count <= buffer.count, "The row outgrew the size that it was given.")
      UnsafeMutableRawBufferPointer(rebasing: buffer[end...]).copyMemory(from: bytes)
      set(tag, UInt64(end) << 32 | UInt64(bytes.count), at: slot)
      end += bytes.count
    }
  }

  /// Makes a packed row. `extraBytes` is the size of its texts, UUIDs and keys together.
  @inline(__always)
  init(count: Int, extraBytes: Int, fill: (inout Packer) -> Void) {
    let size: Int = (8 + count * 9 + extraBytes + 7) / 8
    cells = []
    words = Array(unsafeUninitializedCapacity: size) { words, filled in
      words.initialize(repeating: 0)
      words[0] = UInt64(count)
      var packer: Packer = Packer(buffer: UnsafeMutableRawBufferPointer(words), count: count)
      fill(&packer)
      filled = size
    }
  }
}
