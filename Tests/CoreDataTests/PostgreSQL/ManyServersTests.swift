import PithPostgres
import PithTestSupport
import Testing

/// Each stack stands for a server, with connections of its own.
struct ManyServersTests {
  private func server(
    _ model: NSManagedObjectModel? = nil, sharing other: Stack? = nil, timeout: TimeInterval = 60
  ) throws -> Stack {
    try Stack(model, sharing: other, inPostgreSQL: true) {
      $0.timeout = timeout
      $0.setOption(true as NSNumber, forKey: NSPersistentHistoryTrackingKey)
    }
  }

  /// Runs the work on so many threads at once.
  private func together(_ count: Int, _ work: @escaping @Sendable (Int) throws -> Void) async throws
  {
    try await withThrowingDiscardingTaskGroup { group in
      for number in 0..<count {
        group.addTask {
          try await withCheckedThrowingContinuation { continuation in
            Thread.detachNewThread { continuation.resume(with: Result { try work(number) }) }
          }
        }
      }
    }
  }

  @Test func aReaderOfHistoryMissesNoCommit() async throws {
    let first = try server()
    let servers = try [first, server(sharing: first)]
    try await together(7) { number in
      guard number == 6 else {
        for round in 0..<20 { try servers[number % 2].saveBooks("\(number).\(round)") }
        return
      }
      var (numbers, token) = ([Int64](), NSPersistentHistoryToken?.none)
      while numbers.last ?? 0 < 120 {
        let news = try first.elsewhere { try $0.history(after: token) }
        numbers += news.map(\.transactionNumber)
        token = news.last?.token ?? token
      }
      #expect(numbers == Array(1...120))
    }
    let changes = try first.elsewhere {
      try $0.history().flatMap { $0.changes ?? [] }.map(\.changeID)
    }
    #expect(changes == Array(1...120))
  }

  @Test func aSaveThatWaitsHoldsUpNoOther() async throws {
    let stack = try server()
    try stack.saveBooks("slow", "quick")
    // The slow book's save cannot end until the quick one's has.
    try stack.sql(
      """
      CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        PERFORM nextval('arrivals');
        WHILE NOT EXISTS (SELECT FROM book WHERE title = 'quick' AND pages = 1) LOOP
          PERFORM pg_sleep(0.02);
        END LOOP;
        RETURN NEW;
      END $$;
      CREATE SEQUENCE arrivals;
      CREATE TRIGGER hold AFTER UPDATE ON book FOR EACH ROW WHEN (NEW.title = 'slow') EXECUTE FUNCTION hold()
      """)
    try await together(2) { number in
      while try number == 1 && stack.sql("SELECT is_called FROM arrivals") == ["f"] {}
      try stack.elsewhere { context in
        try context.fetch(books("title == %@", ["slow", "quick"][number]))[0].pages = 1
        try context.save()
      }
    }
    #expect(try stack.sql("SELECT pages FROM book") == ["1", "1"])
  }

  @Test func racingServersMakeEachNameOnceAndLeaveNoOrphan() async throws {
    let first = try server()
    let servers = try [first, server(sharing: first)]
    try await together(6) { number in
      for round in 0..<10 {
        try servers[number % 2].elsewhere { context in
          context.mergePolicy = NSMergePolicy.mergeByPropertyObjectTrump
          let book = context.book("\(number).\(round)")
          for name in number < 3 ? ["a", "b"] : ["b", "a"] {
            book.addToTags(
              try context.fetchOrCreate(Tag.self, matching: ["name": "\(name)\(round)"]) { _ in })
          }
          try context.save()
        }
      }
    }
    #expect(
      try first.sql("SELECT count(*) FROM tag UNION ALL SELECT count(*) FROM book_tags") == [
        "20", "120",
      ])
    #expect(try first.problems() == [])
  }

  @Test func serversThatStartTogetherMakeAndMigrateTheStoreOnce() async throws {
    let folder = try TemporaryFolder()
    let url = try folder.store(inPostgreSQL: true)
    for attributes in [attribute("name"), attribute("name") + attribute("new")] {
      try await together(4) { _ in
        let context = try load(model(entity("Note", with: attributes)), at: url) {
          $0.setOption(true as NSNumber, forKey: NSPersistentHistoryTrackingKey)
        }.newBackgroundContext()
        try context.transaction { _ = context.make("Note") }
      }
    }
    #expect(
      try runSQL(
        "SELECT count(*) FROM note UNION ALL SELECT count(author) FROM pith_transactions", on: url)
        == ["8", "1"])
  }

  @Test func aServerWithTheOldModelIsRefusedAndASnapshotIsWaitedFor() throws {
    let old = try server(model(entity("Note", with: attribute("name"), attribute("old"))))
    let next = try model(entity("Note", with: attribute("name")))
    let reader = old.container.newBackgroundContext()
    let wait = try reader.reading { try failure { try server(next, sharing: old, timeout: 0.2) } }
    #expect(wait.code == NSPersistentStoreTimeoutError)
    _ = try server(next, sharing: old)
    let refusal = try old.elsewhere { context in
      context.make("Note")
      return try failure { try context.save() }
    }
    #expect(refusal.code == NSPersistentStoreIncompatibleVersionHashError)
  }
}
