import PithPostgres
import PithTestSupport
import Testing

/// Many new rows go to the server as a stream.
@MainActor struct LargeSaveTests {
  @Test func aValueThatIsRefusedMidwayLeavesNothing() throws {
    let stack = try Stack(inPostgreSQL: true)
    for number in 0..<2000 { stack.context.book("\(number)") }
    let huge = stack.context.book("huge")
    huge.cover = Data(count: 1 << 29)
    #expect(try failure { try stack.context.save() }.localizedDescription.contains("512 MB"))
    #expect(try stack.sql("SELECT count(*) FROM book") == ["0"])
    huge.cover = nil
    try stack.context.save()
    #expect(try stack.sql("SELECT count(*) FROM book") == ["2001"])
  }

  @Test func aTextThatIsNotUTF8IsCopiedAsItReads() throws {
    let file = try Stack(inPostgreSQL: false)
    for number in 0..<200 { file.context.book("\(number)") }
    try file.context.save()
    try file.sql("UPDATE ZBOOK SET ZTITLE = CAST(x'61ff' AS TEXT) WHERE ZTITLE = '7'")
    let copy = try file.folder.store(inPostgreSQL: true)
    try NSPersistentStoreCoordinator.backUpStore(at: file.url, to: copy)
    #expect(try runSQL("SELECT title FROM book WHERE title LIKE 'a%'", on: copy) == ["a\u{FFFD}"])
  }
}
