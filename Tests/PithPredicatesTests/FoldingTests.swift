import PithPredicates
import PithTestSupport
import Testing

/// Text in the commonest scripts is folded by a table, which must agree with Foundation.
struct FoldingTests {
  @Test(arguments: [1, 2, 3]) func anyMixFoldsAsFoundationFoldsIt(rawValue: Int) {
    let options = TextOptions(rawValue: rawValue)
    // Of the long blocks, it takes both ends and what lies beside them.
    let blocks: [Range<UInt32>] = [
      0..<0x660, 0x1100..<0x1200, 0x2000..<0x2030, 0x3000..<0x3100, 0x4DF0..<0x4E10,
      0x9FF0..<0xA010, 0xABF0..<0xAC40, 0xD790..<0xD7C0, 0x1F2F0..<0x1F410, 0x1FAF0..<0x1FB10,
    ]
    let scalars = blocks.joined().compactMap(Unicode.Scalar.init)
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
