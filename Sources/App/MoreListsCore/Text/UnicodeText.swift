import CICU

/// A text that ICU normalises and folds.
///
/// Foundation takes ten times as long over that, and knows an older Unicode than browsers do.
struct UnicodeText {
  /// In UTF-16.
  private var units: [UInt16] = []

  init(capacity: Int) {
    units.reserveCapacity(capacity)
  }

  init(_ text: String) {
    self.init(capacity: text.utf8.count)
    for scalar in text.unicodeScalars { append(scalar) }
  }

  private init(units: [UInt16]) {
    self.units = units
  }

  mutating func append(_ scalar: Unicode.Scalar) {
    UTF16.encode(scalar) { units.append($0) }
  }

  func forEachScalar(_ visit: (Unicode.Scalar) -> Void) {
    var (decoder, rest) = (UTF16(), units.makeIterator())
    while case .scalarValue(let scalar) = decoder.decode(&rest) { visit(scalar) }
  }

  func map(_ transform: (Unicode.Scalar) -> Unicode.Scalar) -> UnicodeText {
    var result = UnicodeText(capacity: units.count)
    forEachScalar { result.append(transform($0)) }
    return result
  }

  var string: String {
    withUnsafeTemporaryAllocation(of: UInt8.self, capacity: 3 * units.count) { bytes in
      let count = icu_to_utf8(units, Int32(units.count), bytes.baseAddress, Int32(bytes.count))
      return String(decoding: bytes[..<Int(count)], as: UTF8.self)
    }
  }

  /// In NFC.
  var composed: UnicodeText { transformed { icu_normalize(.c, units, $0, $1, $2) } }
  /// In NFD.
  var decomposed: UnicodeText { transformed { icu_normalize(.d, units, $0, $1, $2) } }
  /// In NFKC.
  var compatible: UnicodeText { transformed { icu_normalize(.kc, units, $0, $1, $2) } }
  var caseFolded: UnicodeText { transformed { icu_fold_case(units, $0, $1, $2) } }

  /// Runs a function of ICU's, and once more with the room that it asks for if it had too little.
  private func transformed(
    by write: (_ count: Int32, _ result: UnsafeMutablePointer<UInt16>?, _ capacity: Int32) -> Int32
  ) -> UnicodeText {
    var needed = 2 * units.count
    func attempt() -> [UInt16] {
      Array(unsafeUninitializedCapacity: needed) { result, count in
        needed = Int(write(Int32(units.count), result.baseAddress, Int32(result.count)))
        count = needed <= result.count ? needed : 0
      }
    }
    let first = attempt()
    return UnicodeText(units: first.count == needed ? first : attempt())
  }
}
