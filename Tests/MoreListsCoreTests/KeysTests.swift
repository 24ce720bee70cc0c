import MoreListsCore
import Pith
import PithTestSupport
import Testing

@Suite struct KeysTests {
  @Test(arguments: [
    ("Milk", " MILK\t"), ("Joe's", "Joe’s"), ("a  b", "a\u{A0}b"), ("Straße", "STRASSE"),
    ("ΟΔΟΣ", "οδος"), ("café", "cafe\u{301}"), ("ﬁg", "fig"), ("ＡＢ", "ab"), ("a-b", "a—b"),
    ("salt", "sa\u{200B}l\u{AD}t\u{FEFF}"), ("❤", "❤\u{FE0F}"), ("\"x\"", "“x”"),
    ("ab", "a\u{E0062}b"), ("ᏣᎳᎩ", "ꮳꮃꭹ"), ("\u{1CCDA}", "e"),
    ("\u{FDFA}", "صلى الله عليه وسلم"), (" é \u{2003} è ", "é è"),
  ])
  func theseAreOneName(first: String, second: String) {
    #expect(Array(Keys(first).name.utf8) == Array(Keys(second).name.utf8))
  }

  @Test(arguments: [
    ("\u{1113}\u{1165}", "\u{1113}\u{1168}"),
    ("Work", "Work trip"), ("año", "ano"), ("👩\u{200D}🚀", "👩🚀"), ("می\u{200C}خواهم", "میخواهم"),
    (
      "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
      "🏴\u{E0067}\u{E0062}\u{E0077}\u{E006C}\u{E0073}\u{E007F}"
    ),
  ])
  func theseAreTwo(first: String, second: String) {
    #expect(Keys(first).name != Keys(second).name)
  }

  /// An invisible character sends a name down the path for every script.
  @Test func plainASCIIGetsTheKeysThatAnyTextWould() {
    for character in (0x20...0x7E).map({ Character(Unicode.Scalar(UInt8($0))) }) {
      for text in ["\(character)", "a\(character) z", "A name of some length \(character)"] {
        let (plain, other) = (Keys(text), Keys(text + "\u{200B}"))
        #expect(plain.name == other.name)
        #expect(Keys(text + " b").search == String(Keys(text + " bé").search.dropLast()))
      }
    }
  }

  @Test(arguments: [
    ("Rock ´n´ roll", "rock n roll"), ("Œuf, Łódź!", "oeuf lodz"), ("🥛 한글", "🥛 한글"), ("…", "..."),
    ("\u{200B}", ""),
  ])
  func aSearchKeyIsBareWords(name: String, key: String) {
    #expect(Array(Keys(name).search.utf8) == Array(key.utf8))
  }

  @Test func aLongNameSortsByItsStart() {
    let start = String(repeating: "long ", count: 60)
    #expect(Keys(start + "a").sort == Keys(start + "b").sort && Keys(start).sort.count == 334)
    #expect(Keys("a" + start).sort < Keys("b" + start).sort)
  }

  @Test func sortKeysAgreeWithTheCollator() {
    var random = SeededGenerator(seed: 1)
    let letters = Array("aAbéE 0 19-яЯあ🥛")
    let names = (0..<2000).map { _ in
      String((0..<random.next() % 6).compactMap { _ in letters.randomElement(using: &random) })
    }
    for (first, second) in zip(names, names.dropFirst()) {
      let isBefore = Collation.localizedStandard.compare(first, second) == .orderedAscending
      #expect((Keys(first).sort < Keys(second).sort) == isBefore, "\(first), \(second)")
    }
  }

  @Test func anEndlessRunOfMarksIsCutShort() {
    let text = "a" + String(repeating: "\u{301}\u{323}", count: 50_000)
    #expect(Keys(text).name.unicodeScalars.count <= 31)
    #expect(Keys(text).search == "a")
  }

  @Test func entriesSortNaturally() throws {
    let names = [
      "#2", "#10", "007", "8", "apple", "Eggs", "Émile", "Eve", "Øl", "Pears", "v1.9", "v1.10",
    ]
    let store = try PersistenceController.empty()
    for name in names.reversed() { try store.add(TodoList(name: name)) }
    #expect(try store.names(TodoList.self) == names)
  }

  @Test(arguments: [
    ["Борошно", "Ґрунт", "Імбир", "Кава", "Яблука"], ["Άλφα", "βήτα", "Ωμέγα"],
    ["あめ", "イカ", "うに"], ["Þing", "ζ", "я", "א", "ب"], ["٢", "10", "١١"],
  ])
  func everyScriptHasItsOwnOrder(names: [String]) throws {
    let store = try PersistenceController.empty()
    for name in names.reversed() { try store.add(Language(name: name, creator: "")) }
    #expect(try store.names(Language.self) == names)
  }

  @Test(arguments: [
    ("שמן", ["שֶׁמֶן"]), ("ملح", ["مِلْح"]), ("اناناس", ["أناناس"]), ("bakers", ["Baker’s yeast"]),
    ("wifi", ["Wi-Fi plug"]), ("wi-fi", ["Wi-Fi plug"]), ("c#", ["C# notes"]), ("???", ["???"]),
    ("कल", []), ("yaest", ["Baker’s yeast"]), ("bakers yeastt", ["Baker’s yeast"]),
    ("plum", ["Plum"]), ("plun", ["Wi-Fi plug"]), ("room 1235", []), ("yaesd", []),
  ])
  func aSearchForgivesMarksPunctuationAndOneTypo(typed: String, expected: [String]) throws {
    let store = try PersistenceController.empty()
    try store.load(
      "שֶׁמֶן\nمِلْح\nأناناس\nBaker’s yeast\nWi-Fi plug\nC# notes\n???\nकुल\nPlum\nRoom 1234",
      named: "Shop.txt")
    let found = try store.read { try $0.search(Query<TodoItem>.all, for: typed) }
    #expect(found.rows.map(\.name) == expected)
  }

  @Test(arguments: [
    ("creme", ["Crème"]), ("tomatoes", ["Tomato"]), ("berry", ["Berries"]), ("bananna", ["Banana"]),
    ("bnaana", ["Banana"]), ("малоко", ["Молоко"]), ("Room 13", []), ("banana", []), ("tee", []),
  ])
  func nearMatchesArePointedOut(typed: String, expected: [String]) throws {
    let store = try PersistenceController.empty()
    try store.load("Crème\nTomato\nBerries\nBanana\nRoom 12\nTea\nМолоко", named: "Shop.txt")
    let found = try store.read { try $0.suggestions(for: typed, among: Query<TodoItem>.all) }
    #expect(found.similar.map(\.name) == expected)
  }

  @Test func suggestionsMatchTheStartOfAnyWord() throws {
    let store = try PersistenceController.empty()
    try store.load("Oat milk\nMilk\nSmile", named: "Shop.txt")
    let found = try store.read { try $0.suggestions(for: "MIL", among: Query<TodoItem>.all) }
    #expect(found.matches.map(\.name) == ["Milk", "Oat milk"])
  }
}
