import PithPredicates

/// A row's values by slot.
///
/// A row that has just been read shares its memory with its neighbours. The first change copies it
/// into an `EditedRow`. `Sendable` is unchecked because, as in an array, shared memory never changes.
@usableFromInline
package struct RowValues: RandomAccessCollection, MutableCollection, ExpressibleByArrayLiteral,
  @unchecked Sendable
{
  /// Valid only while these values are alive and unchanged. Reading through it retains nothing.
  @inlinable package var packed: PackedRow { row }

  @usableFromInline var row: PackedRow
  /// Keeps the row's bytes alive. Nil if there are no values.
  @usableFromInline var block: RowBlock?

  @inlinable init(_ row: PackedRow, in block: RowBlock?) {
    self.row = row
    self.block = block
  }

  @usableFromInline package init(_ values: [Value]) {
    guard !values.isEmpty else {
      self.init(.empty, in: nil)
      return
    }
    self.init(
      EditedRow.blank(count: values.count, room: values.count { PackedRow.Word($0) == nil }))
    for (slot, value) in values.enumerated() { set(value, at: slot) }
  }

  @inlinable package init(arrayLiteral values: Value...) {
    self = values.isEmpty ? RowValues(.empty, in: nil) : RowValues(values)
  }

  init(_ edited: consuming EditedRow) {
    row = edited.row
    block = edited
  }

  /// The same values, whose memory is never freed, as by `makeImmortal(_:)`.
  package var immortal: RowValues {
    block.map(makeImmortal)
    return self
  }

  @inlinable package var startIndex: Int { 0 }
  @inlinable package var endIndex: Int { withExtendedLifetime(block) { row.count } }
  @inlinable package var isEmpty: Bool { block == nil }

  @inlinable package subscript(slot: Int) -> Value {
    get { withExtendedLifetime(block) { row[slot] } }
    set { set(newValue, at: slot) }
  }

  @usableFromInline package mutating func set(_ value: consuming Value, at slot: Int) {
    let hasCell = row.tag(at: slot) == .cell
    let isEdited = block.map { type(of: $0) == EditedRow.self } ?? false
    let word = PackedRow.Word(value)
    if !(isEdited && isKnownUniquelyReferenced(&block) && (hasCell || word != nil || row.hasRoom)) {
      // A row that has just been read mostly gets one or two values.
      self = withExtendedLifetime(block) {
        RowValues(isEdited ? .copying(edited: row) : .copying(row, room: 2))
      }
    }
    if let word {
      let old = hasCell ? row.cell(at: slot).move() : .null
      withExtendedLifetime(old) { row.set(word, at: slot, of: row.count) }
    } else if hasCell {
      row.cell(at: slot).pointee = value
    } else {
      row.addCell(at: slot).initialize(to: value)
    }
  }
}
