extension String {
  /// As `utf8.allSatisfy`, straight over the bytes in memory.
  @inlinable @inline(__always)
  package func allBytes(_ test: (UInt8) -> Bool) -> Bool {
    var text = self
    return text.withUTF8 { $0.allSatisfy(test) }
  }

  /// As `lowercased()`, which looks up each character, for a text that is all ASCII.
  package var lowercasedASCII: String {
    let capitals = UInt8(ascii: "A")...UInt8(ascii: "Z")
    guard !allBytes({ !capitals.contains($0) }) else { return self }
    return String(unsafeUninitializedCapacity: utf8.count) { bytes in
      let count = bytes.initialize(fromContentsOf: utf8)
      for place in 0..<count where capitals.contains(bytes[place]) { bytes[place] |= 0x20 }
      return count
    }
  }
}
