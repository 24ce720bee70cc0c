/// The Shop model's graph as plain values, with each link stored once. Objects are known by name.
struct ReferenceGraph: Equatable {
  var pages: [String: Int16] = [:]
  var authors: Set<String> = []
  var tags: Set<String> = []
  var portraits: Set<String> = []
  /// Each shelf's books, in order.
  var shelves: [String: [String]] = [:]
  var authorOfBook: [String: String] = [:]
  var portraitOfAuthor: [String: String] = [:]
  var taggings: Set<[String]> = []

  func names(of entity: String) -> [String] {
    switch entity {
    case "Book": pages.keys.sorted()
    case "Author": authors.sorted()
    case "Tag": tags.sorted()
    case "Portrait": portraits.sorted()
    default: shelves.keys.sorted()
    }
  }

  mutating func insert(_ name: String, of entity: String) {
    switch entity {
    case "Book": pages[name] = 100
    case "Author": authors.insert(name)
    case "Tag": tags.insert(name)
    case "Portrait": portraits.insert(name)
    default: shelves[name] = []
    }
  }

  mutating func shelve(_ book: String, on shelf: String?) {
    guard shelf.flatMap({ shelves[$0]?.contains(book) }) != true else { return }
    shelves = shelves.mapValues { $0.filter { $0 != book } }
    if let shelf { shelves[shelf]?.append(book) }
  }

  mutating func portray(_ author: String, with portrait: String?) {
    portraitOfAuthor = portraitOfAuthor.filter { $0.value != portrait }
    portraitOfAuthor[author] = portrait
  }

  /// Shelves take their books with them, and authors their portraits.
  mutating func delete(_ name: String) {
    for dependent in (shelves[name] ?? []) + [portraitOfAuthor[name]].compactMap({ $0 }) {
      delete(dependent)
    }
    shelve(name, on: nil)
    (pages[name], shelves[name]) = (nil, nil)
    authors.remove(name)
    tags.remove(name)
    portraits.remove(name)
    authorOfBook = authorOfBook.filter { $0.key != name && $0.value != name }
    portraitOfAuthor = portraitOfAuthor.filter { $0.key != name && $0.value != name }
    taggings = taggings.filter { !$0.contains(name) }
  }
}
