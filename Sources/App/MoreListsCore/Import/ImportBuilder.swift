import Foundation

/// One row of a file, as an entry or as the reason why it is none.
struct ImportRecord {
  let line: Int
  let content: Result<any Entry, Refusal>
  /// The list that the row names, which is made only if the row goes into it.
  var list: (any Entry)?
  /// Whether it is a list or tag that other rows bring along, which the report does not count.
  var isContainer: Bool = false
  /// Whether the entry's id is the one that it had in the store that it was exported from.
  var hasOwnID: Bool = false
}

/// Takes what a reader finds in a file, and passes each row on.
struct ImportBuilder {
  /// Something to tell the person, with the lines that it concerns.
  private struct Remark {
    static let shownLines: Int = 5

    /// What remarks that are made as one share.
    let topic: String
    let text: String
    var firstLines: [Int] = []
    var count: Int = 0
  }

  let options: ImportOptions
  /// The list for rows that name none.
  var defaultList: String
  var unreadCount: Int = 0
  /// The columns or fields that held something and were not kept.
  private(set) var leftOut: [String] = []
  private var leftOutNames: Set<String> = []
  private let receive: (ImportRecord) throws -> Void
  /// The list that the row in hand has named.
  private var namedList: (any Entry)?
  /// The last to-do list that a row has named, as the next mostly names it too.
  private var lastTodoList: (any Entry)?
  private var remarks: [Remark] = []

  init(for file: ImportFile, receive: @escaping (ImportRecord) throws -> Void) {
    options = file.options
    defaultList = file.defaultList
    self.receive = receive
  }

  static func checkRowCount(_ count: Int) throws {
    guard count <= Limits.importRows else {
      throw Refusal.badFile("The limit for one import is \(Limits.importRows.grouped) rows")
    }
  }

  /// Adds the entry that `make` returns. If `make` throws, the row is skipped for that reason.
  mutating func add(
    line: Int, isContainer: Bool = false, hasOwnID: Bool = false,
    _ make: (inout ImportBuilder) throws -> any Entry
  ) throws {
    namedList = nil
    let content: Result<any Entry, Refusal>
    do {
      content = .success(try make(&self))
    } catch let refusal as Refusal {
      content = .failure(refusal)
    }
    try receive(
      ImportRecord(
        line: line, content: content, list: namedList, isContainer: isContainer, hasOwnID: hasOwnID)
    )
  }

  mutating func skip(line: Int, _ reason: String) throws {
    try add(line: line) { _ in throw Refusal.badFile(reason) }
  }

  /// The list that a row belongs in, given what the row itself says.
  func listName(_ named: String) -> String {
    options.list ?? (named.isEmpty ? defaultList : named)
  }

  /// Puts the row in hand in a list, and returns the id that stands for that list in the row.
  mutating func todoList(named name: String = "") -> UUID {
    let name = listName(name)
    if lastTodoList?.name != name { lastTodoList = TodoList(name: name) }
    namedList = lastTodoList
    return .unset
  }

  /// As `todoList(named:)`, for a launch.
  mutating func launchList(named name: String = "") -> UUID {
    namedList = LaunchList(name: listName(name))
    return .unset
  }

  /// Tells the person how something was read. A remark is made once, with the lines it concerns.
  mutating func remark(_ text: String, line: Int) {
    remark(text, topic: text, line: line)
  }

  /// Tells of a cell that could not be read. For each column, the first such cell gives the reason.
  mutating func remarkOnCell(in column: String, _ reason: String, line: Int) {
    remark("Some of \(column.trimmed.quoted) was left out: \(reason)", topic: column, line: line)
  }

  /// Names columns or fields that held something which is not kept.
  mutating func leaveOut(_ names: [String]) {
    for name in names where leftOut.count < Limits.columns {
      let name = name.utf8.count > 100 ? String(scalars: name.unicodeScalars.prefix(100)) : name
      if leftOutNames.insert(name).inserted { leftOut.append(name.printable) }
    }
  }

  /// Of the remarks on one topic, the first gives the words.
  mutating func remark(_ text: String, topic: String, line: Int) {
    let place = remarks.firstIndex { $0.topic == topic } ?? remarks.count
    if place == remarks.count { remarks.append(Remark(topic: topic, text: text)) }
    remarks[place].count += 1
    if remarks[place].count <= Remark.shownLines { remarks[place].firstLines.append(line) }
  }

  var notes: [String] {
    remarks.map { remark in
      let shown = remark.firstLines.map(String.init).joined(separator: ", ")
      let more = remark.count - remark.firstLines.count
      let rest = more > 0 ? " and \(more.grouped) more" : ""
      return "\(remark.text) (\(remark.count == 1 ? "line" : "lines") \(shown)\(rest))."
    }
  }
}
