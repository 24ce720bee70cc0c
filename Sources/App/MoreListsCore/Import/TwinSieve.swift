import Foundation
import Pith

/// Tells without a query that an entry has no twin in the store, as most rows of a large file have
/// none. An import must show it every entry that it adds of a kind that it asks about.
///
/// It keeps the hashes of the keys that it is shown. It reads those of the stored entries too, if
/// they are few beside the file's rows. Otherwise any entry of their group may have a twin.
struct TwinSieve {
  /// Entries whose keys must differ.
  private enum Group: Hashable {
    case items(list: UUID)
    case books
    case ids(EntryKind)
  }

  /// The values of one or two attributes.
  private typealias Key = (Value, Value)

  private let session: Session
  /// Whether each group's stored keys are among the hashes.
  private var isKnown: [Group: Bool] = [:]
  private var hashes: Set<Int> = []
  /// How many more stored keys are worth reading.
  private var allowance: Int

  init(rowCount: Int, in session: Session) {
    self.session = session
    allowance = min(rowCount, Limits.importRows) / 2
  }

  /// Notes an item that is about to be placed. Returns false if it may have a twin.
  mutating func isFirst(_ item: TodoItem) throws -> Bool {
    let group = Group.items(list: item.list)
    let isKnown =
      try isKnown[group]
      ?? learn(
        group, of: Item.self, by: ["nameKey", "sectionKey"],
        matching: ["toLists": session.parent(TodoList.self, item.list, field: "list")])
    return isKnown && insert((.text(Keys(item.name).name), .text(item.sectionKey)), in: group)
  }

  /// The same for a book, whatever its series.
  mutating func isFirst(_ book: BookEntry) throws -> Bool {
    try (isKnown[.books] ?? learn(.books, of: Book.self, by: ["nameKey", "authorKey"]))
      && insert((.text(BookTitle(book.title).key), .text(AuthorName(book.author).key)), in: .books)
  }

  /// The same for the id that an entry brings along.
  mutating func isFirst<Row: Entry>(withIDOf entry: Row) throws -> Bool {
    let group = Group.ids(Row.kind)
    return try (isKnown[group] ?? learn(group, of: Row.Object.self, by: ["id"]))
      && insert((.uuid(entry.id), .null), in: group)
  }

  /// Reads a group's stored keys. Returns false if there are too many.
  private mutating func learn<Object: NSManagedObject>(
    _ group: Group, of type: Object.Type, by attributes: [String], matching criteria: Criteria = [:]
  ) throws -> Bool {
    let request: NSFetchRequest<Object> = Session.request(matching: criteria)
    request.fetchLimit = allowance + 1
    let count = try session.context.count(for: request)
    isKnown[group] = count <= allowance
    guard count <= allowance else { return false }
    allowance -= count
    for row in try session.values(attributes, of: request) {
      let values = attributes.map { Value(row[$0]) } + [.null]
      insert((values[0], values[1]), in: group)
    }
    return true
  }

  /// Returns false if the key may have been there already.
  @discardableResult
  private mutating func insert(_ key: Key, in group: Group) -> Bool {
    var hasher = Hasher()
    hasher.combine(group)
    hasher.combine(key.0)
    hasher.combine(key.1)
    return hashes.insert(hasher.finalize()).inserted
  }
}
