/// Folds Latin, Greek and Cyrillic text one character at a time.
///
/// Without combining marks, no character of theirs affects what becomes of another.
struct FoldingTable: Sendable {
  private static let ignoringCase: FoldingTable = FoldingTable(.caseInsensitive)
  private static let ignoringDiacritics: FoldingTable = FoldingTable(.diacriticInsensitive)
  private static let ignoringBoth: FoldingTable = FoldingTable([
    .caseInsensitive, .diacriticInsensitive,
  ])
  /// Dashes, curly quotes and the like, which stay as they are.
  private static var punctuation: ClosedRange<UInt32> { 0x2010...0x2027 }

  /// What each code point up to the end of Cyrillic becomes. Nil for a mark.
  private let folded: [String?]

  private init(_ options: TextOptions) {
    folded = (0..<0x530 as Range<UInt32>).compactMap(Unicode.Scalar.init).map {
      $0.properties.isGraphemeExtend ? nil : options.foldAnyScript(String($0))
    }
  }

  /// - Parameter options: They must ignore something.
  static func of(_ options: TextOptions) -> FoldingTable {
    guard options.contains(.caseInsensitive) else { return ignoringDiacritics }
    return options.contains(.diacriticInsensitive) ? ignoringBoth : ignoringCase
  }

  /// Nil if the text has a mark, or a character of another script.
  func fold(_ text: String) -> String? {
    var bytes: [UInt8] = []
    bytes.reserveCapacity(text.utf8.count)
    for scalar in text.unicodeScalars {
      if scalar.value < folded.count, let known = folded[Int(scalar.value)] {
        for byte in known.utf8 { bytes.append(byte) }
      } else if Self.punctuation.contains(scalar.value) {
        bytes += scalar.utf8
      } else {
        return nil
      }
    }
    return String(decoding: bytes, as: UTF8.self)
  }
}
