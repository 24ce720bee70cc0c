import Pith
import PithTestSupport
import Testing

/// A fetch without a limit is sorted by Pith, and one with a limit by the database.
@MainActor struct SortPropertyTests {
  private static let texts = [
    "", "a", "A", "a\0", "a\0b", "a9", "a10", "a010", "é", "e\u{301}", "É", "ß", "ss", "😀",
    "\u{FDFA}", "eight by", "eight byt", "eight bytes", "Eight bytes",
  ]
  /// The last two make rows too long to pack, and collation keys too long for the first try.
  private static let stems = [
    "", "", String(repeating: "x", count: 1100), String(repeating: "\u{FDFA}", count: 40),
  ]
  private static let comparisons = [
    "compare:", "caseInsensitiveCompare:", "localizedCompare:", "localizedCaseInsensitiveCompare:",
    "localizedStandardCompare:",
  ]
  private static let keys = ["title", "code", "isRead", "pages", "published", "rating", "sales"]

  @Test(arguments: 0..<3, [StoreKind.file, .postgres])
  func aLimitThatNothingReachesChangesNoOrder(seed: Int, kind: StoreKind) throws {
    var random = SeededGenerator(seed: seed)
    let stack = try Stack(kind)
    let codes = ["00", "7F", "80", "FF"].flatMap { byte in
      ["\(byte)000000-0000-0000-0000-000000000000", "00000000-0000-0000-0000-0000000000\(byte)"]
    }
    for _ in 0..<150 {
      let book = random.below(4) == 0 ? Comic(context: stack.context) : Book(context: stack.context)
      book.title = random.pick([nil] + Self.texts).map { random.pick(Self.stems) + $0 }
      book.code = random.pick([nil] + codes.map(UUID.init(uuidString:)))
      book.isRead = random.pick([true, false])
      book.pages = random.pick([.min, -1, 0, 1, 256, .max])
      book.sales = random.pick([.min, -1, 0, 1 << 53, 1 << 53 + 1, .max])
      book.rating = random.pick([nil, -1e300, -0.5, -0.0, 0.0, 1e-300, 2, 1e300] as [Double?])
        .map { NSNumber(value: $0) }
      book.published = random.pick([nil, -1.5, 0, 1, 1.25] as [Double?])
        .map(Date.init(timeIntervalSinceReferenceDate:))
    }
    try stack.context.save()

    for _ in 0..<40 {
      let request = books(random.pick([nil, "pages != 0", "title > 'a'"]))
      request.sortDescriptors = (0...random.below(3)).map { _ in
        let (key, ascending) = (random.pick(Self.keys + ["title"]), random.pick([true, false]))
        let comparison = key == "title" ? random.pick(Self.comparisons) : "compare:"
        return NSSortDescriptor(key: key, ascending: ascending, selector: Selector(comparison))
      }
      let whole = try stack.newContext().fetch(request).map(\.objectID)
      request.fetchLimit = 1000
      let limited = try stack.newContext().fetch(request).map(\.objectID)
      #expect(whole.count > 50 && whole == limited, "\(request.sortDescriptors ?? [])")
    }
  }
}
