import Foundation

/// Reads books from the rows of a reading app's export, or of any other table of books.
struct BookRows {
  private static let totals: Pattern = Pattern(
    #"(?i)^(?:(?:grand |sub-?)?totals?|sum|average|count)(?: books| pages| read)*\W*(?:\d.*)?$"#)
  /// Someone with a role after an author, as in "Ana Ruiz, Bo Ek (Translator)".
  private static let contributor: Pattern = Pattern(#",[^,()]+\([^()]*\)"#)
  private static let spreadsheetError: Pattern = Pattern(#"^(?:#[^\d\s]|Err:\d)"#)

  private let kind: TableKind
  /// Whether the table is MoreLists' own export, whose cells need no interpreting.
  private let isExport: Bool
  /// The hashes of the titles that several volumes of a series share.
  private var sharedTitles: Set<Int> = []
  /// Calibre counts in half stars, which only some of its exports undo.
  private var ratesOutOfTen: Bool = false

  init(_ table: Table, isExport: Bool) throws {
    kind = table.kind
    self.isExport = isExport
    guard table.has(.series) || kind == .calibre else { return }
    var firstSeries: [Int: Int] = [:]
    try table.forEachRow { row in
      if kind == .calibre, Double(row.peek(.rating)) ?? 0 > 5 { ratesOutOfTen = true }
      guard let series = Self.seriesSuffix(row)?.hashValue else { return }
      let title = Self.titleHash(row)
      if firstSeries.updateValue(series, forKey: title) ?? series != series {
        sharedTitles.insert(title)
      }
    }
  }

  func book(_ row: TableRow, _ builder: inout ImportBuilder) throws -> BookEntry {
    var book = BookEntry()
    book.title = title(row)
    book.author = try author(row, &builder)
    let isTotals =
      !book.author.contains(where: \.isLetter) && Self.totals.groups(in: book.title) != nil
    guard isExport || !isTotals else {
      throw Refusal.badFile("\(book.title.quoted) is a row of totals, not a book")
    }
    guard !row.flag(.isDeleted, reportingTo: &builder) else {
      throw Refusal.badFile("\(book.title.quoted) is in the other app’s bin")
    }
    book.shelf = ShelfCells.shelf(row, &builder)
    if book.shelf == .toRead {
      builder.unreadCount += 1
      guard !builder.options.skipsUnread else {
        throw Refusal.badFile("\(book.title.quoted) is not read yet")
      }
    }
    book.genre = genre(row, &builder)
    book.rating = rating(row, &builder)
    book.pages = row.value(.pages, reportingTo: &builder, Self.pages)
    book.isbn = isbn(row, &builder)
    book.added = row.value(.added, reportingTo: &builder, row.moment)?.date ?? book.added
    let holdsHTML = ![.books, .everything, .openreads].contains(kind)
    book.review =
      row.value(.review, reportingTo: &builder) {
        try (holdsHTML ? $0.withoutHTML : $0).validText("review")
      } ?? ""
    for column in [Column.privateNotes, .notes, .comment] + (kind == .books ? [.description] : []) {
      book.notes =
        row.value(column, reportingTo: &builder) { [notes = book.notes] in
          try notes.joined(with: kind == .goodreads ? $0.withoutHTML : $0).validText("notes")
        } ?? book.notes
    }
    ShelfCells.readDates(row, into: &book, isExport: isExport, &builder)
    return book
  }

  // MARK: Names

  private func title(_ row: TableRow) -> String {
    let title = row[.book, .name]
    row.take(.titleSort)
    guard !sharedTitles.isEmpty, sharedTitles.contains(Self.titleHash(row)),
      let suffix = Self.seriesSuffix(row)
    else { return title }
    row.take(.series, .seriesIndex)
    return "\(title) \(suffix)"
  }

  private static func titleHash(_ row: TableRow) -> Int {
    [row.peek(.book, .name), row.peek(.author)].map { Keys(String($0.prefix(Limits.name))).name }
      .hashValue
  }

  /// Hardcover writes "Saga (#2.0)". Calibre has the number in a column of its own.
  private static func seriesSuffix(_ row: TableRow) -> String? {
    let parts = row.peek(.series).components(separatedBy: " (#")
    let number = parts.count > 1 ? String(parts[1].prefix { $0 != ")" }) : row.peek(.seriesIndex)
    guard !parts[0].isEmpty, !number.isEmpty else { return nil }
    return "(\(parts[0]), #\(number.hasSuffix(".0") ? String(number.dropLast(2)) : number))"
  }

  private func author(_ row: TableRow, _ builder: inout ImportBuilder) throws -> String {
    let written = try row[.author].validLine("author")
    row.take(.authorSort)
    switch kind {
    case .books, .everything:
      return written
    case .libraryThing:
      // "King, Martin Luther, Jr."
      var parts = written.components(separatedBy: ",")
      if parts.count > 1 { parts.swapAt(0, 1) }
      return parts.joined(separator: " ").collapsingWhiteSpace
    case .hardcover:
      let authors = Self.contributor.replacing(in: written)
      if authors != written {
        builder.remark("Translators and other contributors were left out", line: row.line)
      }
      return authors.collapsingWhiteSpace
    default:
      return written.collapsingWhiteSpace
    }
  }

  // MARK: Other cells

  private func genre(_ row: TableRow, _ builder: inout ImportBuilder) -> String? {
    if isExport { return row[.genre] }
    func labels(_ cell: String) -> [String] {
      cell.prefix(Limits.name).split { ",;/|".contains($0) }.map { String($0).trimmed }
    }
    let genres = labels(row.peek(.genre))
    if genres.count > 1 {
      builder.remark("A book has one genre, so any others were left out", line: row.line)
      return Genre.named(among: genres)?.genre ?? genres[0]
    }
    if let named = row.value(.genre, reportingTo: &builder, { try $0.validLine("genre") }) {
      return Self.isSpreadsheetError(named) ? nil : named
    }
    var genre: String?
    for column in [Column.shelves, .tags] {
      let others = labels(row.peek(column)).filter { Shelf(label: $0) == nil }
      let found = genre == nil ? Genre.named(among: others) : nil
      genre = genre ?? found?.genre
      if others.allSatisfy({ $0 == found?.label }) { row.take(column) }
    }
    return genre
  }

  private func rating(_ row: TableRow, _ builder: inout ImportBuilder) -> Int? {
    guard !Self.isSpreadsheetError(row.peek(.goodreadsRating, .storyGraphRating, .rating)) else {
      builder.remark("Ratings that are spreadsheet errors were left blank", line: row.line)
      return nil
    }
    // These apps have no other way to say that a book is unrated.
    let zeroIsUnrated = [.goodreads, .libraryThing, .calibre, .bookWyrm].contains(kind)
    guard
      let stars = row.value(
        .goodreadsRating, .storyGraphRating, .rating, reportingTo: &builder, stars),
      stars > 0 || !zeroIsUnrated
    else { return nil }
    if stars != stars.rounded() {
      builder.remark("Ratings were rounded to the nearest whole star", line: row.line)
    }
    return Int(stars.rounded())
  }

  private func stars(_ cell: String) throws -> Double? {
    let cell = Keys(String(cell.prefix(100))).name
    if Self.isNothing(cell) || cell == "unrated" { return nil }
    let number = cell.hasSuffix("/5") ? cell.dropLast(2) : cell[...]
    let stars =
      cell.allSatisfy("★☆".contains)
      ? Double(cell.count { $0 == "★" })
      : Double(number.replacing(",", with: ".")).map { ratesOutOfTen ? $0 / 2 : $0 }
    guard let stars, (0...5).contains(stars) else {
      throw Refusal.badFile("\(cell.quoted) is not from 0 to 5")
    }
    return stars
  }

  private static func pages(_ cell: String) throws -> Int? {
    guard let pages = try wholeNumber(cell, upTo: Limits.pagesPerBook), pages > 0 else {
      return nil
    }
    return pages
  }

  /// Reads a count as spreadsheets write it: "1,024", "1.024", "1 024" or "320.0".
  static func wholeNumber(_ cell: String, upTo limit: Int) throws -> Int? {
    let text = Keys(String(cell.prefix(100))).name
    if isNothing(text) { return nil }
    guard
      let match = text.wholeMatch(of: /(\d{1,3}(?:[,. ']\d{3})+|\d+)(?:[.,]00?)?(?: ?p[a-z]*\.?)?/),
      let number = Int(match.1.filter(\.isNumber)), number <= limit
    else { throw Refusal.badFile("\(cell.quoted) is not a whole number up to \(limit.grouped)") }
    return number
  }

  /// Such as "#N/A", "#DIV/0!" and "Err:502", in any language.
  private static func isSpreadsheetError(_ cell: String) -> Bool {
    (cell.hasPrefix("#") || cell.hasPrefix("Err:")) && spreadsheetError.groups(in: cell) != nil
  }

  static func isNothing(_ key: String) -> Bool {
    ["", "-", "n/a", "na", "none", "null"].contains(key)
  }

  /// Goodreads writes `="0123456789"`, and LibraryThing `[0123456789]`.
  private func isbn(_ row: TableRow, _ builder: inout ImportBuilder) -> String? {
    for column in [Column.isbn13, .isbn] {
      let found: String? = row.value(column, reportingTo: &builder) {
        let bare = $0.trimmingCharacters(in: CharacterSet(charactersIn: "=\"'[]"))
        return Self.isNothing(bare.lowercased()) ? nil : try BookEntry.validISBN(bare)
      }
      guard let found else { continue }
      row.take(.isbn)
      return found
    }
    return nil
  }
}

extension String {
  private static let lineBreak: Pattern = Pattern(#"(?i)<br ?/?>|</(?:p|div|li|blockquote)>"#)
  private static let htmlTag: Pattern = Pattern(#"</?[a-zA-Z][^<>]*>"#)
  /// The ampersand comes last, so that nothing is unescaped twice.
  private static let entities: KeyValuePairs<String, String> = [
    "&lt;": "<", "&gt;": ">", "&quot;": "\"", "&#39;": "'", "&#x27;": "'", "&nbsp;": " ",
    "&amp;": "&",
  ]

  /// The text of a review that another app wrote as HTML.
  fileprivate var withoutHTML: String {
    guard utf8.contains(where: "<&".utf8.contains) else { return self }
    let text = Self.htmlTag.replacing(in: Self.lineBreak.replacing(in: self, with: "\n"))
    return Self.entities.reduce(text) { $0.replacingOccurrences(of: $1.key, with: $1.value) }
  }
}
