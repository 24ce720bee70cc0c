import CICU

/// By the same Unicode as `UnicodeText`, and quicker than `properties`.
extension Unicode.Scalar {
  var isWhiteSpace: Bool {
    isASCII ? value == 0x20 || (0x09...0x0D).contains(value) : has(UCHAR_WHITE_SPACE)
  }

  /// A control character other than white space.
  var isStrayControl: Bool {
    (value < 0x20 || (0x7F...0x9F).contains(value)) && !isWhiteSpace
  }

  var isDefaultIgnorable: Bool { !isASCII && has(UCHAR_DEFAULT_IGNORABLE_CODE_POINT) }
  var isJoiner: Bool { has(UCHAR_JOIN_CONTROL) }
  var isAlphabetic: Bool { has(UCHAR_ALPHABETIC) }
  var isNonspacingMark: Bool { category == U_NON_SPACING_MARK }

  /// Whether it belongs to the character before it.
  var isMark: Bool {
    !isASCII && (has(UCHAR_GRAPHEME_EXTEND) || has(UCHAR_CANONICAL_COMBINING_CLASS))
  }

  var isPunctuation: Bool {
    switch category {
    case U_DASH_PUNCTUATION, U_START_PUNCTUATION, U_END_PUNCTUATION, U_CONNECTOR_PUNCTUATION,
      U_OTHER_PUNCTUATION, U_INITIAL_PUNCTUATION, U_FINAL_PUNCTUATION:
      true
    default: false
    }
  }

  private var category: UCharCategory {
    UCharCategory(UInt32(icu_property(value, UCHAR_GENERAL_CATEGORY)))
  }

  private func has(_ property: UProperty) -> Bool { icu_property(value, property) != 0 }
}
