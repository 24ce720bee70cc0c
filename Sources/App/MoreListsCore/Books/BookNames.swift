import Foundation

/// What a book's title is compared and sorted by.
struct BookTitle {
  private static let seriesSuffix: Pattern = Pattern(#"(?<=\S) ?\([^()]*[^()\s] ?#\d[^()]*\)$"#)
  private static let articles: [String] = ["the ", "a ", "an "]

  private let text: String
  /// The name key without a suffix such as "(Some Saga, #2)".
  let key: String
  /// That suffix without its commas and spaces; empty if there is none.
  let seriesKey: String

  init(_ text: String) {
    let whole = Keys(text).name
    let suffix = whole.hasSuffix(")") ? Self.seriesSuffix.groups(in: whole)?[0] ?? "" : ""
    self.text = text
    key = String(whole.unicodeScalars.dropLast(suffix.unicodeScalars.count))
    seriesKey = suffix.filter { $0 != "," && $0 != " " }
  }

  var sortKey: String { Keys(Self.withoutArticle(text)).sort }

  static func withoutArticle(_ title: String) -> String {
    let opening = title.prefix(4).lowercased()
    return articles.first(where: opening.hasPrefix).map {
      String(title.dropFirst($0.count)).trimmed
    }
      ?? title
  }
}

/// What an author's name is compared and sorted by.
struct AuthorName {
  private static let generations: Set<String> = ["jr", "sr", "ii", "iii", "iv", "phd", "md"]
  private static let authorEnds: [UInt8] = Array(",;&(".utf8)

  private let text: String

  init(_ text: String) {
    self.text = text
  }

  /// The name key, with stops as spaces and initials run together: "jrr tolkien".
  var key: String {
    var key = ""
    var followsInitial = false
    for bytes in Keys(text).name.utf8.split(whereSeparator: { $0 == 0x20 || $0 == 0x2E }) {
      let word = Substring(bytes)
      let isInitial = word.dropFirst().isEmpty && word.allSatisfy(\.isLetter)
      if !key.isEmpty && !(isInitial && followsInitial) { key += " " }
      key += word
      followsInitial = isInitial
    }
    return key
  }

  /// Goes by the surname of the first author, whether that is written first or last.
  var sortKey: String {
    let firstAuthor = text.utf8.prefix { !Self.authorEnds.contains($0) }
    let words = firstAuthor.split(separator: 0x20).map(Substring.init).prefix { $0 != "and" }
    let surname = words.last { !Self.generations.contains(Keys(String($0)).search) }
    return Keys("\(surname ?? "") \(text)").sort
  }
}
