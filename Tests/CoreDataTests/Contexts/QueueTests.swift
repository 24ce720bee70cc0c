import Pith
import Testing

struct QueueTests {
  @Test func performProcessesChangesAndPerformAndWaitDoesNot() throws {
    let stack = try Stack()
    let context = stack.container.newBackgroundContext()
    let inbox = Inbox(.NSManagedObjectContextObjectsDidChange, from: context)
    context.performAndWait { _ = context.performAndWait { context.book("A") } }
    #expect(inbox.notifications.isEmpty)

    let gate = DispatchSemaphore(value: 0)
    context.perform { gate.wait() }
    gate.signal()
    #expect(context.performAndWait { inbox.notifications.count } == 1)
  }

  @Test func awaitingGivesResultsAndErrors() async throws {
    let stack = try Stack()
    let context = stack.container.newBackgroundContext()
    #expect(await context.perform { context.book("A").pages } == 100)
    await #expect(throws: NSError.self) {
      try await context.perform(schedule: .enqueued) { try context.count(for: books("nope == 1")) }
    }
  }

  @Test func aPrivateChildOfTheMainContextWorksFromAnotherThread() async throws {
    let stack = try Stack()
    let child = NSManagedObjectContext(.privateQueue)
    child.parent = stack.context
    try await child.perform {
      child.book("A", by: child.author("Ann"))
      try child.save()
    }
    #expect(try await stack.context.perform { try stack.context.titles() } == ["A"])
  }

  @Test func manyContextsWriteReadAndMergeAtOnce() throws {
    let stack = try Stack()
    let watcher = stack.container.newBackgroundContext()
    watcher.automaticallyMergesChangesFromParent = true
    let live = try watcher.performAndWait { try LiveQuery(books(), in: watcher) }
    try inParallel(4) { worker in
      let context = stack.container.newBackgroundContext()
      for round in 0..<25 {
        try context.performAndWait {
          let book = context.book("\(worker)-\(round)")
          book.addToTags(try context.fetchOrCreate(Tag.self, matching: ["name": "t\(round)"]))
          try context.save()
          #expect(try context.count(for: books("title BEGINSWITH %@", "\(worker)-")) == round + 1)
        }
      }
    }
    #expect(watcher.performAndWait { live.count } == 100)
    #expect(
      try stack.sql("SELECT count(*) FROM ZTAG UNION ALL SELECT count(*) FROM Z_2TAGS") == [
        "25", "100",
      ])
  }

  @Test func theWrongQueueTrapsAndNamesBothQueues() async throws {
    setenv("PITH_CHECK_QUEUES", "1", 0)
    let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
      let container = try load(at: URL(fileURLWithPath: "/dev/null"))
      let (owner, intruder) = (container.newBackgroundContext(), container.newBackgroundContext())
      let book = owner.performAndWait { owner.book("A") }
      intruder.performAndWait { _ = book.title }
    }
    let message = String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
    #expect(
      message.contains(
        /Book x-coredata:.* belongs to private queue \d+, but was used on private queue \d+/))
  }
}

/// Runs the work on that many threads, and throws the first error.
func inParallel(_ count: Int, _ work: @escaping @Sendable (Int) throws -> Void) throws {
  let (group, lock) = (DispatchGroup(), NSLock())
  nonisolated(unsafe) var errors: [any Error] = []
  for index in 0..<count {
    group.enter()
    Thread.detachNewThread {
      do { try work(index) } catch { lock.withLock { errors.append(error) } }
      group.leave()
    }
  }
  group.wait()
  if let error = lock.withLock({ errors.first }) { throw error }
}
