extension Connection {
  /// Adds a row to a table for each element, with COPY. `write` gives its values in the columns' order.
  @inline(__always)
  func copy<Element>(
    _ elements: some Sequence<Element>, into table: String, columns: [String],
    write: (Element, inout BinaryEncoder) throws -> Void
  ) throws {
    let sql = "COPY \(table) (\(columns.joined(separator: ", "))) FROM STDIN (FORMAT binary)"
    try copy(sql) { send in
      var encoder = BinaryEncoder()
      for byte in Array("PGCOPY\n".utf8) + [0xFF, 13, 10, 0] { encoder.append(number: byte) }
      encoder.append(number: 0 as Int64)
      for element in elements {
        encoder.append(number: Int16(columns.count))
        try write(element, &encoder)
        guard encoder.count >= Wire.pieceSize else { continue }
        try encoder.withBytes(send)
        encoder.removeAll()
      }
      encoder.append(number: -1 as Int16)
      try encoder.withBytes(send)
    }
  }
}
