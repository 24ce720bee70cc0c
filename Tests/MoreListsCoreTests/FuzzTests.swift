import Foundation
import MoreListsCore
import TestSupport
import Testing

@Suite struct FuzzTests {
  static let rounds =
    ProcessInfo.processInfo.environment["PITH_FUZZ_ROUNDS"].flatMap(Int.init) ?? 100
  static let pieces = [
    "\"", ",", ";", "\n", "\r", "\t", "\u{FEFF}", "\u{301}", "\u{200D}", "🏴", "[", "]", "{", "}",
    "\\", "\\ud800",
    "null", "1e999", "-", "9999999999999999999", "<!--", "```", "- [ ] ", "'", "nan", "#", "(",
    "\u{1F}", "T25:61",
  ]

  /// Whatever a damaged file holds, it is refused or imported, and a second run adds nothing.
  @Test(arguments: [
    "goodreads.csv", "storygraph.csv", "todoist.csv", "checklist.md", "launch-library.json",
    "launches.csv",
    "items.csv", "release-1.json",
  ])
  func damagedFiles(name: String) throws {
    let original = Array(try fixture(name).utf8)
    for seed in 0..<Self.rounds {
      var random = SeededGenerator(seed: seed)
      var bytes = original
      for _ in 0...random.below(4) {
        let start = random.below(bytes.count + 1)
        let range = start..<min(bytes.count, start + random.below(12))
        let copy = Array(original.dropFirst(random.below(original.count)).prefix(random.below(80)))
        bytes.replaceSubrange(
          range, with: random.pick([[], copy, Array(random.pick(Self.pieces).utf8)]))
      }
      let file: ImportFile
      do {
        file = try ImportFile(Data(bytes), named: name)
      } catch is Refusal {
        continue
      }
      let store = try PersistenceController.empty()
      _ = try store.importFile(file)
      #expect(try store.importFile(file).added == 0, "seed \(seed)")
      try store.close()
    }
  }
}
