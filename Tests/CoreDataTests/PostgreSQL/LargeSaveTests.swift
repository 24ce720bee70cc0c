import PithPostgres
import PithTestSupport
import Testing

/// A large save draws its ids as one block, and sends its rows as one stream.
@MainActor struct LargeSaveTests {
  private let stack: Stack

  init() throws {
    stack = try Stack(inPostgreSQL: true)
  }

  private func saveBooks(_ count: Int) throws {
    for number in 0..<count { stack.context.book("\(number)") }
    try stack.context.save()
  }

  @Test func theSequenceGoesOnAfterTheBlock() throws {
    try stack.sql("INSERT INTO book (z_ent, title) VALUES (2, 'before')")
    try saveBooks(1200)
    try stack.sql("INSERT INTO book (z_ent, title) VALUES (2, 'after')")
    let ids = try stack.sql(
      "SELECT z_pk FROM book WHERE title IN ('before', '0', '1199', 'after') ORDER BY z_pk")
    #expect(ids == ["1", "2", "1201", "1202"])
  }

  @Test func othersMaySaveWhileItsRowsGoIn() throws {
    // Each session holds one exclusive lock, which is its name.
    try stack.sql(
      """
      CREATE TABLE seen (locks bigint);
      CREATE FUNCTION look() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        INSERT INTO seen SELECT count(*) FROM pg_locks
          WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND pid = pg_backend_pid();
        RETURN NULL;
      END $$;
      CREATE TRIGGER look BEFORE INSERT ON book EXECUTE FUNCTION look()
      """)
    try saveBooks(1200)
    #expect(try stack.sql("SELECT locks FROM seen") == ["1"])
  }

  @Test func aSequenceWithACacheIsNeverSetBack() throws {
    try stack.sql("ALTER TABLE book ALTER z_pk SET CACHE 5000")
    try saveBooks(1)
    try stack.sql("INSERT INTO book (z_ent, title) VALUES (2, 'theirs')")
    try saveBooks(1200)
    #expect(try stack.sql("SELECT nextval(pg_get_serial_sequence('book', 'z_pk'))") == ["10001"])
  }

  @Test func aValueThatIsRefusedMidwayLeavesNothing() throws {
    for number in 0..<2000 { stack.context.book("\(number)") }
    let huge = stack.context.book("huge")
    huge.cover = Data(count: 1 << 29)
    #expect(try failure { try stack.context.save() }.localizedDescription.contains("512 MB"))
    #expect(try stack.sql("SELECT count(*) FROM book") == ["0"])
    huge.cover = nil
    try stack.context.save()
    #expect(try stack.sql("SELECT count(*) FROM book") == ["2001"])
  }
}
