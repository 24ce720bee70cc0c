import Foundation

extension TextOptions {
  /// The text with the ignored differences removed, so that equal texts have equal bytes.
  package func fold(_ text: String) -> String {
    guard !isEmpty, !contains(.normalized) else { return text }
    if text.allBytes({ $0 < 0x80 }) {
      return contains(.caseInsensitive) ? text.lowercasedASCII : text
    }
    return FoldingTable.of(self).fold(text) ?? foldAnyScript(text)
  }

  /// What `fold(_:)` means, which takes Foundation several microseconds.
  package func foldAnyScript(_ text: String) -> String {
    var options: String.CompareOptions = []
    if contains(.caseInsensitive) { options.insert(.caseInsensitive) }
    if contains(.diacriticInsensitive) { options.insert(.diacriticInsensitive) }
    return text.precomposedStringWithCanonicalMapping.folding(options: options, locale: nil)
      .precomposedStringWithCanonicalMapping
  }

  package func fold(_ value: Value) -> Value {
    guard !isEmpty, case .text(let text) = value else { return value }
    return .text(fold(text))
  }
}
