/// Folds text in the commonest scripts one character at a time.
///
/// Without combining marks, no character of theirs affects what becomes of another.
struct FoldingTable: Sendable {
  private static let ignoringCase: FoldingTable = FoldingTable(.caseInsensitive)
  private static let ignoringDiacritics: FoldingTable = FoldingTable(.diacriticInsensitive)
  private static let ignoringBoth: FoldingTable = FoldingTable([
    .caseInsensitive, .diacriticInsensitive,
  ])

  /// What the code points up to the end of Cyrillic become, one after another in UTF-8.
  private var bytes: [UInt8] = []
  /// Where each one's bytes are. Nil for a mark.
  private var places: [Range<Int>?] = []
  /// The most bytes that any of them becomes.
  private var longest: Int = 1

  private init(_ options: TextOptions) {
    for scalar in (0..<0x530 as Range<UInt32>).compactMap(Unicode.Scalar.init) {
      let start = bytes.count
      bytes += options.foldAnyScript(String(scalar)).utf8
      places.append(scalar.properties.isGraphemeExtend ? nil : start..<bytes.count)
      longest = max(longest, bytes.count - start)
    }
  }

  /// - Parameter options: They must ignore something.
  static func of(_ options: TextOptions) -> FoldingTable {
    guard options.contains(.caseInsensitive) else { return ignoringDiacritics }
    return options.contains(.diacriticInsensitive) ? ignoringBoth : ignoringCase
  }

  /// Nil if the text has a mark, or a character of another script.
  func fold(_ text: String) -> String? {
    withUnsafeTemporaryAllocation(of: UInt8.self, capacity: longest * text.utf8.count) { folded in
      var count = 0
      func append(_ byte: UInt8) {
        folded[count] = byte
        count += 1
      }
      for scalar in text.unicodeScalars {
        if scalar.value < places.count, let known = places[Int(scalar.value)] {
          for place in known { append(bytes[place]) }
        } else if Self.staysAsItIs(scalar) {
          UTF8.encode(scalar, into: append)
        } else {
          return nil
        }
      }
      return String(decoding: folded[..<count], as: UTF8.self)
    }
  }

  private static func staysAsItIs(_ scalar: Unicode.Scalar) -> Bool {
    switch scalar.value {
    // Hebrew and Arabic letters.
    case 0x5D0...0x5EA, 0x621...0x64A: true
    // Dashes, curly quotes and East Asian punctuation.
    case 0x2010...0x2027, 0x3001...0x3029: true
    // Kana, ideographs and Hangul.
    case 0x3041...0x3096, 0x30A1...0x30FC, 0x4E00...0x9FFF, 0xAC00...0xD7A3: true
    // Emoji, but not the skin tones, which count as marks.
    case 0x1F300...0x1F3FA, 0x1F400...0x1FAFF: true
    default: false
    }
  }
}
