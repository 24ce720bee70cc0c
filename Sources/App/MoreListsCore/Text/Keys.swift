import Foundation
import Pith

/// The forms of a name that are stored beside it, to compare, search and sort by.
///
/// Stores hold these keys, so a change to how one is made must change `recipe`. The browser makes
/// the same name and search keys.
package struct Keys: Sendable {
  /// Names the way in which keys are made. A store whose keys were made another way is rekeyed.
  static let recipe: String = "rules 2, collation \(Collator.numeric.version)"

  /// Names that agree this far are in no particular order.
  private static let sortKeyBytes: Int = 250

  private let text: String
  /// Equal for two names exactly when they count as duplicates: without invisible characters, in
  /// NFKC, case-folded, with plain quotes and dashes, and with white space collapsed.
  package let name: String

  package init(_ text: String) {
    self.text = text
    name = Self.name(of: text)
  }

  private static func name(of text: String) -> String {
    if text.allBytes({ (0x20..<0x7F).contains($0) }) {
      return text.lowercasedASCII.collapsingWhiteSpace
    }
    let folded: String = visible(text).precomposedStringWithCompatibilityMapping
      .folding(options: .caseInsensitive, locale: nil).precomposedStringWithCompatibilityMapping
    return String(scalars: folded.unicodeScalars.map(plain)).collapsingWhiteSpace
  }

  /// The name key without accents, vowel marks and punctuation. A name of nothing but punctuation
  /// keeps it.
  package var search: String {
    if name.allBytes({ $0 == 0x20 || $0.isDigit || $0.isSmallLetter }) { return name }
    let bare: String = Self.withoutMarks(name)
    let words: String = Self.withoutPunctuation(bare)
    return words.isEmpty ? bare : words
  }

  /// Sorts, when compared byte by byte, in ICU's root order with numbers by value.
  package var sort: String {
    Collator.numeric.withSortKey(for: text) { key in
      let count = min(key.count, Self.sortKeyBytes)
      return String(unsafeUninitializedCapacity: 2 * count) { letters in
        for place in 0..<count {
          letters[2 * place] = UInt8(ascii: "a") + key[place] >> 4
          letters[2 * place + 1] = UInt8(ascii: "a") + key[place] & 15
        }
        return 2 * count
      }
    }
  }

  /// Normalising a run of combining marks takes quadratic time. No script needs more than this.
  private static let markLimit: Int = 30

  /// Drops what cannot be seen, but keeps joiners and the tags that spell a flag.
  private static func visible(_ text: String) -> String {
    var kept: [Unicode.Scalar] = []
    var isInFlag: Bool = false
    var marks: Int = 0
    for scalar in text.unicodeScalars {
      isInFlag = scalar == "\u{1F3F4}" || (isInFlag && (0xE0020...0xE007F).contains(scalar.value))
      let isHidden: Bool = scalar.properties.isDefaultIgnorableCodePoint || scalar.isStrayControl
      guard !isHidden || isInFlag || scalar.properties.isJoinControl else { continue }
      let isMark: Bool =
        scalar.properties.isGraphemeExtend
        || scalar.properties.canonicalCombiningClass != .notReordered
      marks = isMark ? marks + 1 : 0
      if marks <= markLimit { kept.append(scalar) }
    }
    return String(scalars: kept)
  }

  private static func plain(_ scalar: Unicode.Scalar) -> Unicode.Scalar {
    switch scalar {
    case "\u{2018}"..."\u{201B}", "\u{02BC}": "'"
    case "\u{201C}"..."\u{201F}": "\""
    case "\u{2010}"..."\u{2015}", "\u{2212}": "-"
    default: scalar
    }
  }

  /// Letters whose stroke or ligature Unicode does not treat as an accent, and Arabic's tatweel,
  /// which only stretches a word.
  private static let baseLetters: [Unicode.Scalar: String] = [
    "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "\u{640}": "",
  ]

  /// Drops the nonspacing marks (`Mn`) below U+0900. In the scripts from there on, such as
  /// Devanagari and Thai, the marks are never left out in writing.
  private static func withoutMarks(_ text: String) -> String {
    guard text.utf8.contains(where: { $0 >= 0x80 }) else { return text }
    var bare: String = ""
    for scalar in text.decomposedStringWithCanonicalMapping.unicodeScalars
    where scalar.value >= 0x900 || scalar.properties.generalCategory != .nonspacingMark {
      bare += baseLetters[scalar] ?? String(scalar)
    }
    return bare.precomposedStringWithCanonicalMapping
  }

  /// Drops punctuation (`P`), but not a `#` that follows a letter, as in "C#".
  private static func withoutPunctuation(_ text: String) -> String {
    guard text.unicodeScalars.contains(where: \.isPunctuation) else { return text }
    var kept: String.UnicodeScalarView = String.UnicodeScalarView()
    var previous: Unicode.Scalar = " "
    for scalar in text.unicodeScalars {
      if !scalar.isPunctuation || (scalar == "#" && previous.properties.isAlphabetic) {
        kept.append(scalar)
      }
      previous = scalar
    }
    return String(kept).collapsingWhiteSpace
  }
}

extension String {
  /// As `lowercased()`, which looks up each character, for a text that is all ASCII.
  fileprivate var lowercasedASCII: String {
    guard !allBytes({ !$0.isCapital }) else { return self }
    return String(unsafeUninitializedCapacity: utf8.count) { bytes in
      let count = bytes.initialize(fromContentsOf: utf8)
      for place in 0..<count where bytes[place].isCapital { bytes[place] |= 0x20 }
      return count
    }
  }
}

extension Unicode.Scalar {
  fileprivate var isPunctuation: Bool {
    switch self {
    case " ", "a"..."z", "0"..."9": false
    default: Character(self).isPunctuation
    }
  }
}

extension UInt8 {
  var isDigit: Bool { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(self) }
  fileprivate var isSmallLetter: Bool { (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(self) }
  fileprivate var isCapital: Bool { (UInt8(ascii: "A")...UInt8(ascii: "Z")).contains(self) }
}
