import Foundation
import MoreListsCore
import Testing

/// An import looks for twins in one way if the store has few entries beside the file, and in another
/// if it has many.
struct LargeImportTests {
  private static let storedCounts = [0, 1, 19, 20, 21, 22, 60]

  private func rows(_ numbers: some Sequence<Int>, under header: String, _ row: (Int) -> String)
    -> String
  {
    ([header] + numbers.map(row)).joined(separator: "\n")
  }

  @Test(arguments: storedCounts) func itemsMeetTheirTwins(stored: Int) throws {
    let store = try PersistenceController.empty()
    let header = "Item,Section,List"
    try store.load(rows(0..<stored, under: header) { "Crème \($0),Dairy,List \($0 % 2)" })
    let file = rows(Array(0..<38) + [0, 37], under: header) { "CRÈME \($0),dairy,List \($0 % 2)" }
    let present = min(stored, 38)
    let dryRun = try store.importFile(ImportFile(Data(file.utf8), named: "a.csv"), dryRun: true)
    #expect(try store.load(file).counts == [38 - present, present + 2, 0, 0])
    #expect(dryRun.counts == [38 - present, present + 2, 0, 0])
    #expect(try store.all(TodoItem.self).count == max(stored, 38))
  }

  @Test(arguments: storedCounts) func booksMeetTheirTwins(stored: Int) throws {
    let store = try PersistenceController.empty()
    try store.load(rows(0..<stored, under: "Title,Author") { "Été \($0),J. R. Ode" })
    let file = rows(Array(0..<38) + [0, 37], under: "Title,Author") { "ÉTÉ \($0) (Saga #1),JR Ode" }
    let present = min(stored, 38)
    #expect(try store.load(file).counts == [38 - present, present + 2, 0, 0])
    #expect(try store.all(BookEntry.self).count == max(stored, 38))
  }

  @Test(arguments: storedCounts) func anExportKnowsRenamedEntriesByTheirIDs(stored: Int) throws {
    let (source, store) = (try PersistenceController.empty(), try PersistenceController.empty())
    try source.load(rows(0..<stored, under: "Language,Creator") { "Language \($0),Ann" })
    try store.load(source.exported(), named: "first.json")
    for language in try store.all(Language.self) {
      try store.edit(language) { $0.name += " renamed" }
    }
    try source.load(rows(0..<40, under: "Language,Creator") { "Language \($0),Ann" })
    let report = try store.load(source.exported(), named: "second.json")
    #expect(report.counts == [max(0, 40 - stored), stored, 0, 0])
  }
}
