import PithPredicates

/// The memory of one row that can be changed: the bounds of its free room, a packed row, and cells
/// for the values that do not fit in a word.
@usableFromInline final class EditedRow: RowBlock {
  private static var cellSize: Int { MemoryLayout<Value>.stride }

  var row: PackedRow { PackedRow(start: start + 8) }

  /// A row of nils, with room for so many cells.
  static func blank(count: Int, room: Int) -> EditedRow {
    let size = (8 + 9 * count + 7) & ~7
    let block = make(rowSize: size, cellCount: room)
    block.row.start.initializeMemory(as: UInt8.self, repeating: 0, count: size)
    block.row.start.storeBytes(of: (Int32(count), Int32(size)), as: (Int32, Int32).self)
    return block
  }

  /// A copy with room for so many cells. If the row has any, the caller must add each again.
  static func copying(_ source: PackedRow, room: Int) -> EditedRow {
    let block = make(rowSize: source.size, cellCount: room)
    _ = source.copy(to: block.row.start)
    return block
  }

  /// A copy of the row of another `EditedRow`, with room for each value that it lacks, and one more.
  static func copying(edited source: PackedRow) -> EditedRow {
    let slots = 0..<source.count
    let room = 1 + slots.count { source.tag(at: $0) == .cell || source.tag(at: $0) == .null }
    let block = copying(source, room: room)
    let copy = block.row
    for slot in slots where source.tag(at: slot) == .cell {
      copy.addCell(at: slot).initialize(to: source.cell(at: slot).pointee)
    }
    return block
  }

  private static func make(rowSize: Int, cellCount: Int) -> EditedRow {
    let end = rowSize + cellCount * cellSize
    let block = make(size: 8 + end)
    block.row.room.initialize(to: (Int32(rowSize), Int32(end)))
    return block
  }

  deinit {
    let row = row
    for slot in 0..<row.count where row.tag(at: slot) == .cell {
      _ = row.cell(at: slot).move()
    }
  }
}

/// For the row of an `EditedRow` only.
extension PackedRow {
  /// The offsets at which the free room starts and ends.
  fileprivate var room: UnsafeMutablePointer<(start: Int32, end: Int32)> {
    (start - 8).assumingMemoryBound(to: (start: Int32, end: Int32).self)
  }

  var hasRoom: Bool { room.pointee.start < room.pointee.end }

  /// Gives a slot that has none a cell, for the caller to initialize. There must be room.
  @inline(__always)
  func addCell(at slot: Int) -> UnsafeMutablePointer<Value> {
    set(Word(tag: .cell, bits: UInt64(room.pointee.start)), at: slot, of: count)
    room.pointee.start += Int32(MemoryLayout<Value>.stride)
    return cell(at: slot)
  }
}
