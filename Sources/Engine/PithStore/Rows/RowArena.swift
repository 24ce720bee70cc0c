import PithPredicates

/// Memory for packed rows, which goes when the last of them does.
@usableFromInline package class RowBlock: ManagedBuffer<Void, UInt64> {
  /// `size` is in bytes, and a multiple of eight.
  static func make(size: Int) -> Self {
    unsafeDowncast(create(minimumCapacity: size / 8) { _ in }, to: self)
  }

  final var start: UnsafeMutableRawPointer {
    withUnsafeMutablePointerToElements { UnsafeMutableRawPointer($0) }
  }
}

/// Gives the rows of one fetch their memory, a block at a time.
///
/// Blocks grow from the size of the first row, so a fetch of one row wastes nothing. They stay
/// small because one object that is kept keeps its whole block.
@usableFromInline package struct RowArena {
  /// The values of a row that cannot be packed.
  @usableFromInline typealias Cells = [(slot: Int, value: Value)]

  private static var largestBlock: Int { 4096 }

  private var block: RowBlock?
  private var capacity: Int = 0
  private var used: Int = 0

  package init() {}

  /// Makes a row of so many slots.
  ///
  /// - Parameters:
  ///   - pack: Sets a slot straight from the database's bytes. It returns false for what is long, or
  ///     of a rarer kind.
  ///   - decode: Gives the value of such a slot.
  @inlinable @inline(__always)
  package mutating func row(
    count: Int, pack: (inout PackedRow.Builder, _ slot: Int) -> Bool,
    decode: (_ slot: Int) throws -> Value
  ) rethrows -> RowValues {
    try withUnsafeTemporaryAllocation(byteCount: PackedRow.Builder.capacity, alignment: 8) {
      guard let scratch = $0.baseAddress,
        var row = PackedRow.Builder(count: count, scratch: scratch)
      else { return RowValues(try (0..<count).map(decode)) }
      var cells = Cells()
      for slot in 0..<count where !pack(&row, slot) {
        let value = try decode(slot)
        if !Self.set(value, at: slot, in: &row) { cells.append((slot, value)) }
      }
      return cells.isEmpty ? keep(row.finish()) : Self.values(of: row.finish(), with: cells)
    }
  }

  /// Returns false, and leaves the slot nil, if the value needs a cell.
  @usableFromInline static func set(_ value: Value, at slot: Int, in row: inout PackedRow.Builder)
    -> Bool
  {
    if case .row(let key) = value, row.set(key: key, at: slot) { return true }
    _ = row.set(.null, at: slot)
    return row.set(value, at: slot)
  }

  /// A row with cells has memory of its own.
  @usableFromInline static func values(of row: PackedRow, with cells: Cells) -> RowValues {
    var values = RowValues(.copying(row, room: cells.count))
    for (slot, value) in cells { values.set(value, at: slot) }
    return values
  }

  @usableFromInline mutating func keep(_ row: PackedRow) -> RowValues {
    let size: Int = row.size
    if let block, size <= capacity &- used {
      defer { used &+= size }
      return RowValues(row.copy(to: block.start + used), in: block)
    }
    capacity = max(size, min(4 * capacity, Self.largestBlock))
    used = size
    let next: RowBlock = .make(size: capacity)
    block = next
    return RowValues(row.copy(to: next.start), in: next)
  }
}
