/// A line of a list, without its bullet, number or box.
package struct ListLine {
  /// Without a bullet, brackets are a box only around a space or an x: "[1] Intro" is all text.
  /// The browser is given this pattern too, so it keeps to what JavaScript has.
  package static let markerPattern: StaticString =
    #"^([-*+•◦‣▪–—·●○](?:\s+|$)|\d{1,9}[.)]\s+)?(?:\[([ xX]?|(?<!^.).)\](?:\s+|$)|([☐▢□◻☑☒✓✔✅])\uFE0F?\s*)?"#
  private static let marker: Pattern = Pattern(markerPattern)

  let text: String
  let hasBullet: Bool
  /// What is in the box, if there is one.
  let mark: String?

  var isBulletWithBox: Bool { hasBullet && mark != nil }
  var isDone: Bool { ["x", "X", "☑", "☒", "✓", "✔", "✅"].contains(mark) }
  /// Whether the mark is a note-taking app's own, such as `/` for started.
  var hasCustomMark: Bool { !isDone && ![nil, "", " ", "☐", "▢", "□", "◻"].contains(mark) }
  /// The words of a line such as "For the sauce:", which heads those below it.
  var label: String? {
    !hasBullet && mark == nil && text.hasSuffix(":") && text.utf8.count <= 80
      ? String(text.dropLast()).unlessEmpty : nil
  }

  /// Nil for a line with no text. Indentation and quote marks are ignored.
  init?(_ line: String) {
    let bare = String(line.unicodeScalars.drop { $0.isWhiteSpace || $0.isDefaultIgnorable })
    let startsPlainly = bare.unicodeScalars.first?.isAlphabetic != false
    let unquoted: String = String(bare.unicodeScalars.drop { $0 == ">" || $0.isWhiteSpace })
    let groups: [String] =
      startsPlainly ? [] : Self.marker.groups(in: String(unquoted.prefix(40))) ?? []
    guard let prefix: String = groups.first, !prefix.isEmpty else {
      if bare.isEmpty { return nil }
      (text, hasBullet, mark) = (bare.trimmed, false, nil)
      return
    }
    text = String(unquoted.unicodeScalars.dropFirst(prefix.unicodeScalars.count)).trimmed
    hasBullet = !groups[1].isEmpty
    mark = prefix == groups[1] ? nil : groups[2] + groups[3]
    if text.isEmpty { return nil }
  }
}
