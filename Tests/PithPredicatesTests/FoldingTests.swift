import PithPredicates
import PithTestSupport
import Testing

/// European text is folded by a table, which must agree with Foundation.
struct FoldingTests {
  @Test(arguments: [1, 2, 3]) func anyMixFoldsAsFoundationFoldsIt(rawValue: Int) {
    let options = TextOptions(rawValue: rawValue)
    let scalars = ([0..<0x540, 0x2000..<0x2030] as [Range<UInt32>]).joined()
      .compactMap(Unicode.Scalar.init)
    var random = SeededGenerator(seed: rawValue)
    let mixes = (0..<5000).map { _ in
      (0..<4).compactMap { _ in scalars.randomElement(using: &random) }
    }
    for mix in mixes + scalars.map({ ["É", $0, "a", $0] }) {
      let text = String(String.UnicodeScalarView(mix))
      #expect(Array(options.fold(text).utf8) == Array(options.foldAnyScript(text).utf8), "\(mix)")
    }
  }
}
