import Foundation
import Pith

/// Adds a file's entries to a store. What is there already keeps the person's edits.
final class Importer {
  private typealias Placement = (object: any EntryObject, outcome: ImportReport.Outcome)

  private let file: ImportFile
  private let session: Session
  /// Whether the file is a JSON export, whose ids the store may already hold.
  private let isArchive: Bool
  /// Whether the file or the person chose the lists. If not, a known launch stays where it is.
  private let namesLists: Bool
  private var report: ImportReport
  /// The ids that a JSON export's lists have in the store.
  private var storedListIDs: [UUID: UUID] = [:]
  /// The list that the row in hand names, and the last such list that was found in the store.
  private var namedList: (any Entry)?
  private var lastNamedList: (kind: EntryKind, name: String, id: UUID)?
  private var sieve: TwinSieve
  /// The line that each new entry came from, as far as `Limits.importRows`.
  private var lines: [UUID: Int] = [:]
  /// The books that a JSON export has accounted for so far.
  private var exportedBooks: Set<UUID> = []
  /// How many launches differ from the file in a field that the person has edited.
  private var editedLaunchCount: Int = 0
  /// How many rows give another amount, note or date than the item that was there.
  private var differingItemCount: Int = 0
  /// How many rows give another amount or date than an earlier row for the same item.
  private var joinedItemCount: Int = 0

  init(_ file: ImportFile, into session: Session) {
    self.file = file
    self.session = session
    isArchive = file.reader is ArchiveReader
    namesLists = !(file.reader is LaunchLibraryReader) || file.options.list != nil
    report = ImportReport(format: file.reader.format)
    sieve = TwinSieve(rowCount: file.reader.lineCount, in: session)
    lines.reserveCapacity(min(file.reader.lineCount, Limits.importRows))
  }

  func run(progress: @escaping (Double) -> Void = { _ in }) throws -> ImportReport {
    var builder = ImportBuilder(for: file) { [self] record in
      try take(record)
      try session.saveIfHeavy()
      progress(Double(record.line) / Double(max(file.reader.lineCount, record.line)))
    }
    try file.reader.read(into: &builder)
    report.unread = builder.unreadCount
    report.leftOut = builder.leftOut
    report.notes = builder.notes
    if editedLaunchCount > 0 {
      report.notes.append("Your own edits were kept in \(editedLaunchCount.counting("launch")).")
    }
    if differingItemCount > 0 {
      report.notes.append(
        "For \(differingItemCount.counting("row")), the item that was there keeps its own amount, "
          + "note or date.")
    }
    if joinedItemCount > 0 {
      report.notes.append(
        "For \(joinedItemCount.counting("row")), an earlier row has the same item. It keeps the "
          + "larger amount and the first date that is open.")
    }
    return report
  }

  private func take(_ record: ImportRecord) throws {
    do {
      let entry = try record.content.get()
      namedList = record.list
      let (object, outcome) = try place(entry, hasOwnID: record.hasOwnID)
      guard !record.isContainer else { return }
      let repeats = outcome == .added ? nil : lines[object.entryID]
      if outcome == .added, lines.count < Limits.importRows { lines[object.entryID] = record.line }
      report.count(
        outcome,
        showing: .init(
          line: record.line, name: entry.name.printable, detail: (entry as? TodoItem)?.detail,
          outcome: outcome, repeats: repeats))
    } catch Refusal.invalid(let field, let message) {
      try report.skip(
        line: record.line, reason: message.hasPrefix("Insert") ? "\(field) is missing" : message)
    }
  }

  private func place<Row: Entry>(_ entry: Row, hasOwnID: Bool = false) throws -> Placement {
    var entry = entry
    try entry.validate()
    // An export holds what a store held, which may have outgrown what can be typed.
    if !file.isExport { try entry.checkGrowth(from: nil) }
    let mayBeKnown = try hasOwnID && !sieve.isFirst(withIDOf: entry)
    let known = mayBeKnown ? try session.reclaim(Row.self, entry.id) : nil
    let placement =
      switch entry {
      case let item as TodoItem: try place(item, known: known as? Item)
      case let launch as Launch: try place(launch, known: known as? RocketLaunch)
      case let book as BookEntry: try place(book, known: known as? Book, hasOwnID: hasOwnID)
      default: try known.map { ($0, .present) } ?? addIfAbsent(entry)
      }
    if isArchive, entry is TodoList || entry is LaunchList {
      storedListIDs[entry.id] = placement.object.entryID
    }
    return placement
  }

  private func addIfAbsent<Row: Entry>(_ entry: Row) throws -> Placement {
    try session.twin(of: entry).map { ($0, .present) } ?? (session.insert(entry), .added)
  }

  private func place(_ item: TodoItem, known: Item?) throws -> Placement {
    if let known { return (known, .present) }
    var item = item
    item.list = try storedList(item.list)
    guard try !sieve.isFirst(item), let twin = try session.twin(of: item) else {
      return (try session.insert(item), .added)
    }
    var stored = try TodoItem(twin)
    if lines[twin.entryID] != nil {
      guard item.hasDetails || item.done != stored.done else { return (twin, .present) }
      if stored.join(repeat: item) { joinedItemCount += 1 }
      try stored.validate()
      try session.write(stored, to: twin)
      return (twin, .present)
    }
    let (isUpdated, differs) = stored.fill(from: item)
    if differs { differingItemCount += 1 }
    guard isUpdated else { return (twin, .present) }
    try session.update(twin, merging: false) { $0 = stored }
    return (twin, .updated)
  }

  private func place(_ book: BookEntry, known: Book?, hasOwnID: Bool) throws -> Placement {
    let placement: Placement
    if let known {
      placement = (known, .present)
    } else if try !sieve.isFirst(book), let twin = try session.twin(of: book) {
      // Two books of one export were two under the rules of its day, and so they stay.
      let staysApart = hasOwnID && exportedBooks.contains(twin.entryID)
      placement = staysApart ? (try session.insertApart(book), .added) : try fill(twin, from: book)
    } else {
      var book = book
      if !isArchive { book.markAsImported() }
      placement = (try session.insert(book), .added)
    }
    if hasOwnID { exportedBooks.insert(placement.object.entryID) }
    return placement
  }

  private func fill(_ object: Book, from book: BookEntry) throws -> Placement {
    var stored = try BookEntry(object)
    let before = (stored.importMarks, stored.volume)
    let isUpdated = stored.fill(from: book)
    try stored.validate()
    if isUpdated || before != (stored.importMarks, stored.volume) {
      try session.write(stored, to: object)
    }
    return (object, isUpdated ? .updated : .present)
  }

  private func place(_ launch: Launch, known: RocketLaunch?) throws -> Placement {
    var launch = launch
    let sameSource: RocketLaunch? =
      try known ?? launch.sourceID.flatMap { try session.first(matching: ["sourceID": $0]) }
    // An export holds the person's edits, so it is no source to follow.
    guard let object = try sameSource ?? session.twin(of: launch) else {
      launch.lists = try launch.lists.map(storedList)
      if !file.isExport { launch.markAsImported() }
      return (try session.insert(launch), .added)
    }
    let before = Launch(object)
    var stored = before
    if !file.isExport {
      if stored.refresh(from: launch) { editedLaunchCount += 1 }
      if let other = try session.twin(of: stored), other !== object, !object.isKeptApart {
        throw Refusal.invalid(
          field: "net", message: "another launch named \(stored.name.quoted) has the new date")
      }
    } else if stored.sourceID == nil {
      (stored.sourceID, stored.sourceDate) = (launch.sourceID, launch.sourceDate)
    }
    if namesLists { stored.lists += try launch.lists.map(storedList) }
    try stored.validate()
    let isUpdated = !stored.looks(like: before)
    if isUpdated
      || (stored.sourceID, stored.sourceDate, stored.importMarks)
        != (before.sourceID, before.sourceDate, before.importMarks)
    {
      try session.write(stored, to: object)
    }
    return (object, isUpdated ? .updated : .present)
  }

  /// The store's id for a list that the row in hand refers to.
  private func storedList(_ id: UUID) throws -> UUID {
    guard let list = namedList else {
      guard let stored = storedListIDs[id] else {
        throw Refusal.invalid(field: "list", message: "its list is not in the file")
      }
      return stored
    }
    let kind = type(of: list).kind
    if let last = lastNamedList, last.kind == kind, last.name == list.name { return last.id }
    let stored = try place(list).object.entryID
    lastNamedList = (kind, list.name, stored)
    report.note(list: list.name)
    return stored
  }
}
