import Foundation
import Pith

/// The forms of a name that are stored beside it, to compare, search and sort by.
///
/// Stores hold these keys, so a change to how one is made must change `recipe`. The browser makes
/// the same name and search keys.
package struct Keys: Sendable {
  /// Names the way in which keys are made. A store whose keys were made another way is rekeyed.
  static let recipe: String = "rules 3, collation \(Collator.numeric.version)"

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
    let folded = visible(text).compatible.caseFolded.compatible
    return folded.map(plain).string.collapsingWhiteSpace
  }

  /// The name key without accents, vowel marks and punctuation. A name of nothing but punctuation
  /// keeps it.
  package var search: String {
    if name.allBytes({ $0 == 0x20 || $0.isDigit || $0.isSmallLetter }) { return name }
    let bare: String = Self.withoutMarks(name)
    let words = Self.withoutPunctuation(bare).collapsingWhiteSpace
    return words.isEmpty ? bare : words
  }

  /// Sorts, when compared byte by byte, in ICU's root order with numbers by value.
  ///
  /// Each character holds six bits of ICU's key, and counts up from "0".
  package var sort: String {
    Collator.numeric.withSortKey(for: text) { whole in
      let key = whole.prefix(Self.sortKeyBytes)
      let count = (8 * key.count + 5) / 6
      return String(unsafeUninitializedCapacity: count) { characters in
        for place in 0..<count {
          let (byte, skipped) = (6 * place).quotientAndRemainder(dividingBy: 8)
          let pair = Int(key[byte]) << 8 | (byte + 1 < key.count ? Int(key[byte + 1]) : 0)
          characters[place] = UInt8(ascii: "0") + UInt8(pair >> (10 - skipped) & 63)
        }
        return count
      }
    }
  }

  /// Normalising a run of combining marks takes quadratic time. No script needs more than this.
  private static let markLimit: Int = 30

  /// Drops what cannot be seen, but keeps joiners and the tags that spell a flag.
  private static func visible(_ text: String) -> UnicodeText {
    var kept = UnicodeText(capacity: text.utf8.count)
    var (isInFlag, marks) = (false, 0)
    for scalar in text.unicodeScalars {
      isInFlag = scalar == "\u{1F3F4}" || (isInFlag && (0xE0020...0xE007F).contains(scalar.value))
      let isHidden = scalar.isDefaultIgnorable || scalar.isStrayControl
      guard !isHidden || isInFlag || scalar.isJoiner else { continue }
      marks = scalar.isMark ? marks + 1 : 0
      if marks <= markLimit { kept.append(scalar) }
    }
    return kept
  }

  private static func plain(_ scalar: Unicode.Scalar) -> Unicode.Scalar {
    switch scalar {
    case "\u{2018}"..."\u{201B}", "\u{02BC}": "'"
    case "\u{201C}"..."\u{201F}": "\""
    case "\u{2010}"..."\u{2015}", "\u{2212}": "-"
    default: scalar
    }
  }

  /// For letters whose stroke or ligature Unicode does not treat as an accent, and Arabic's tatweel,
  /// which only stretches a word.
  private static func baseLetters(of scalar: Unicode.Scalar) -> String? {
    switch scalar {
    case "ø": "o"
    case "ł": "l"
    case "đ", "ð": "d"
    case "ħ": "h"
    case "ı": "i"
    case "æ": "ae"
    case "œ": "oe"
    case "\u{640}": ""
    default: nil
    }
  }

  /// Drops the nonspacing marks (`Mn`) below U+0900. In the scripts from there on, such as
  /// Devanagari and Thai, the marks are never left out in writing.
  private static func withoutMarks(_ text: String) -> String {
    guard !text.allBytes({ $0 < 0x80 }) else { return text }
    var bare = UnicodeText(capacity: text.utf8.count)
    UnicodeText(text).decomposed.forEachScalar { scalar in
      if let letters = baseLetters(of: scalar) {
        for letter in letters.unicodeScalars { bare.append(letter) }
      } else if scalar.isASCII || scalar.value >= 0x900 || !scalar.isNonspacingMark {
        bare.append(scalar)
      }
    }
    return bare.composed.string
  }

  /// Drops punctuation (`P`), but not a `#` that follows a letter, as in "C#".
  private static func withoutPunctuation(_ text: String) -> String {
    guard text.unicodeScalars.contains(where: \.isPunctuation) else { return text }
    var kept = UnicodeText(capacity: text.utf8.count)
    var previous: Unicode.Scalar = " "
    for scalar in text.unicodeScalars {
      if !scalar.isPunctuation || (scalar == "#" && previous.isAlphabetic) { kept.append(scalar) }
      previous = scalar
    }
    return kept.string
  }
}

extension UInt8 {
  var isDigit: Bool { (UInt8(ascii: "0")...UInt8(ascii: "9")).contains(self) }
  fileprivate var isSmallLetter: Bool { (UInt8(ascii: "a")...UInt8(ascii: "z")).contains(self) }
}
