import Foundation

/// Reads MoreLists' own JSON export, of any size.
struct ArchiveReader: ImportReader {
  let format: String = "MoreLists JSON"
  private(set) var lineCount: Int = 0
  private let limits: ImportLimits
  /// A cursor at each of the export's arrays, which may stand in any order.
  private let members: [String: JSONCursor]
  /// The lists and tags that items and launches bring along, by the hashes of their ids and titles.
  private var broughtAlong: Set<Int> = []

  /// Nil if the text is some other JSON.
  init?(_ source: ByteSource, limits: ImportLimits) throws {
    var cursor = JSONCursor(source)
    guard try cursor.peek() == "{" else { return nil }
    var members = try cursor.members(
      named: Set(Archive.sections.map(\.key) + ["format", "version"]))
    guard (try? members["format"]?.read(String.self)) == Archive.format else { return nil }
    try cursor.finish()
    guard (try? members["version"]?.read(Int.self)) ?? 0 <= Archive.version else {
      throw Refusal.badFile("This export is from a newer MoreLists; upgrade to import it")
    }
    self.members = members
    self.limits = limits
    (lineCount, broughtAlong) = try survey()
  }

  func read(into builder: inout ImportBuilder) throws {
    try forEachEntry { line, kind, fields in
      let key: Int? =
        switch kind {
        case .list, .launchList: (fields.find("id") as UUID?)?.hashValue
        case .tag: (fields.find("title") as String?)?.hashValue
        default: nil
        }
      // A list or tag counts as a row of its own only when nothing else brings it along.
      let isContainer = key.map(broughtAlong.contains) == true
      try builder.add(line: line, isContainer: isContainer, hasOwnID: fields.isSet("id")) { _ in
        try kind.type.init(archived: fields)
      }
    }
  }

  private func survey() throws -> (lineCount: Int, broughtAlong: Set<Int>) {
    var (lineCount, containers) = (0, 0)
    var broughtAlong: Set<Int> = []
    try forEachEntry { line, kind, fields in
      lineCount = line
      switch kind {
      case .list, .launchList, .tag:
        containers += 1
      case .item:
        if let list: UUID = fields.find("list") { broughtAlong.insert(list.hashValue) }
      case .launch:
        broughtAlong.formUnion((fields.find("lists") ?? [UUID]()).map(\.hashValue))
        broughtAlong.formUnion((fields.find("tags") ?? [String]()).map(\.hashValue))
      case .book, .language:
        break
      }
      guard max(containers, broughtAlong.count) <= limits.containers else {
        throw Refusal.badFile(
          "The limit for an upload is \(limits.containers.grouped) lists and tags. "
            + "“morelists import” takes more.")
      }
    }
    return (lineCount, broughtAlong)
  }

  private func forEachEntry(_ visit: (Int, EntryKind, JSONFields) throws -> Void) throws {
    var line = 0
    for (key, kind) in Archive.sections {
      guard var cursor = members[key], try cursor.peek() != "n" else { continue }
      guard try cursor.peek() == "[" else {
        throw Refusal.invalid(field: key, message: "\(key) must be an array")
      }
      let byteLimit = [.item, .book].contains(kind) ? limits.itemBytes : Limits.rowBytes
      try cursor.forEachElement {
        line += 1
        try visit(line, kind, $0.read(JSONFields.self, byteLimit: byteLimit))
      }
    }
  }
}
