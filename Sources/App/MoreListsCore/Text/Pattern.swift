import Foundation

/// A regular expression that threads can share, which `Regex` is not.
struct Pattern: Sendable {
  private let expression: NSRegularExpression

  init(_ pattern: StaticString) {
    guard
      let expression: NSRegularExpression = try? NSRegularExpression(pattern: pattern.description)
    else {
      preconditionFailure("Not a regular expression: \(pattern)")
    }
    self.expression = expression
  }

  /// The first match and then its groups; a group that took no part is empty.
  func groups(in text: String) -> [String]? {
    expression.firstMatch(in: text, range: NSRange(0..<text.utf16.count)).map { match in
      (0..<match.numberOfRanges).map { group in
        Range(match.range(at: group), in: text).map { String(text.unicodeScalars[$0]) } ?? ""
      }
    }
  }

  /// The text, cut before and after every match.
  func pieces(of text: String) -> [(String, isMatch: Bool)] {
    let whole: NSString = NSString(string: text)
    var pieces: [(String, isMatch: Bool)] = []
    var start: Int = 0
    for match in expression.matches(in: text, range: NSRange(0..<whole.length)) {
      pieces.append((whole.substring(with: NSRange(start..<match.range.location)), false))
      pieces.append((whole.substring(with: match.range), true))
      start = match.range.upperBound
    }
    return pieces + [(whole.substring(from: start), false)]
  }

  func replacing(in text: String, with template: String = "") -> String {
    expression.stringByReplacingMatches(
      in: text, range: NSRange(0..<text.utf16.count), withTemplate: template)
  }
}
