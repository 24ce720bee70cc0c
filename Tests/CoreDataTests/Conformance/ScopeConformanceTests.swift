import Pith
import Testing

/// Snapshots, transactions and change tokens, on every kind of store.
@MainActor struct ScopeConformanceTests {
  @Test(arguments: StoreKind.allCases) func readingSeesOneState(kind: StoreKind) throws {
    let stack = try Stack(kind)
    try stack.elsewhere { context in
      context.book("A", by: context.author("Ann"))
      try context.save()
    }
    let context = stack.context
    try context.reading {
      let token = try context.changeToken()
      try stack.elsewhere { rival in
        try rival.fetch(books())[0].author?.name = "Bo"
        rival.book("B")
        try rival.save()
      }
      #expect(try context.fetch(books()).map(\.author?.name) == ["Ann"])
      context.reset()
      var visited: [String] = []
      try context.forEach(books()) { book in
        visited.append(book.label)
        context.reset()
      }
      #expect(visited == ["A"])
      #expect(try stack.newContext(parent: context).titles() == ["A"])
      #expect(try context.changeToken() == token && stack.store.changeToken() != token)

      context.book("C")
      #expect(try failure(context.save).localizedDescription.contains("inside reading"))
    }
    #expect(try context.titles() == ["A", "B", "C"])
  }

  @Test(arguments: StoreKind.allCases) func aChildReadsOneStateToo(kind: StoreKind) throws {
    let stack = try Stack(kind)
    let child = stack.newContext(parent: stack.context)
    stack.context.book("unsaved")
    try child.reading {
      try stack.saveBooks("late")
      #expect(try child.titles() == ["unsaved"])
    }
    #expect(try failure { try child.transaction {} }.localizedDescription.contains("child"))
  }

  @Test(arguments: StoreKind.allCases) func aTransactionSeesItsSavesAndCommitsOnce(kind: StoreKind)
    async throws
  {
    let stack = try Stack(kind)
    let (context, follower) = (stack.context, stack.newContext())
    follower.automaticallyMergesChangesFromParent = true
    let live = try LiveQuery(books(), in: follower)
    let saves = Inbox(.NSManagedObjectContextDidSave, from: context)

    try context.transaction {
      context.book("A", by: context.author("Ann"))
      context.book("gone")
      try context.save()
      context.reset()
      #expect(try context.fetch(books("title == 'A'")).map(\.author?.name) == ["Ann"])
      try context.fetch(books("title == 'gone'")).forEach(context.delete)
      try context.save()
      try context.execute(NSBatchInsertRequest(entityName: "Tag", objects: [["name": "t"]]))
      #expect(try context.all("Tag").count == 1)
      context.book("B")
      #expect(saves.notifications.isEmpty)
      // A store in memory has one connection, for which other threads would wait.
      if kind != .memory { #expect(try stack.storedTitles() == []) }
    }
    #expect(try stack.storedTitles() == ["A", "B"] && !context.hasChanges)
    #expect(saves.notifications.count == 1 && saves[NSDeletedObjectsKey].isEmpty)
    #expect(saves[NSInsertedObjectsKey].map(\.label).sorted() == ["A", "Ann", "B"])
    await drainMainQueue()
    #expect(live.map(\.label) == ["A", "B"])
  }

  @Test(arguments: StoreKind.allCases) func aTransactionThatThrowsLeavesNothing(kind: StoreKind)
    throws
  {
    let stack = try Stack(kind, history: true)
    let (context, token) = (stack.context, try stack.store.changeToken())
    let saves = Inbox(.NSManagedObjectContextDidSave, from: context)
    #expect(throws: CocoaError(.userCancelled)) {
      try context.transaction {
        context.book("saved")
        try context.save()
        context.book("pending")
        throw CocoaError(.userCancelled)
      }
    }
    #expect(try context.titles() == [] && context.registeredObjects.isEmpty)
    #expect(try context.history() == [] && saves.notifications.isEmpty)
    #expect(try stack.store.changeToken().transactionNumber == token.transactionNumber)
  }

  @Test(arguments: StoreKind.allCases) func aFailedSaveDoesNotEndItsTransaction(kind: StoreKind)
    throws
  {
    let stack = try Stack(kind)
    let context = stack.context
    try context.transaction {
      context.tag("t")
      try context.save()
      context.book("refused along with the twin")
      context.tag("t")
      #expect(try failure(context.save).code == NSManagedObjectConstraintMergeError)
      context.rollback()
      #expect(try failure { try context.transaction {} }.localizedDescription.contains("inside"))
      context.book("A")
    }
    #expect(try stack.storedTitles() == ["A"] && context.all("Tag").count == 1)
  }

  @Test(arguments: StoreKind.allCases) func aSaveMayTakeItsTransactionAlong(kind: StoreKind) throws
  {
    let stack = try Stack(kind)
    let context = stack.context
    let error = try failure {
      try context.transaction {
        context.tag("t")
        try context.saveOrFailTransaction()
        context.book("written before the twin is refused")
        context.tag("t")
        try? context.saveOrFailTransaction()
        context.rollback()
        return "the body goes on"
      }
    }
    #expect(error.code == NSManagedObjectConstraintMergeError)
    #expect(try stack.storedTitles().isEmpty && context.all("Tag").isEmpty)

    try context.transaction {
      context.book("A")
      try context.saveOrFailTransaction()
      #expect(try stack.context.titles() == ["A"])
    }
    #expect(try stack.storedTitles() == ["A"])
  }

  @Test(arguments: StoreKind.allCases) func forEachDoesNotMeetWhatItsBodySaves(kind: StoreKind)
    throws
  {
    let stack = try Stack(kind)
    try stack.saveBooks("A", "B")
    let context = stack.context
    try context.transaction {
      try context.forEach(books()) { book in
        try #require(book.label.count == 1)
        context.book("Z" + book.label)
        try context.save()
      }
    }
    #expect(try stack.storedTitles() == ["A", "B", "ZA", "ZB"])
  }

  @Test(arguments: StoreKind.allCases) func transactionsLoseNoUpdate(kind: StoreKind) throws {
    let stack = try Stack(kind)
    try stack.saveBooks("counter")
    try inParallel(4) { _ in
      for _ in 0..<20 {
        let context = stack.container.newBackgroundContext()
        try context.transaction { try context.fetch(books())[0].sales += 1 }
      }
    }
    #expect(try stack.context.fetch(books())[0].sales == 80)
  }

  @Test(arguments: StoreKind.allCases) func anotherWriterTimesOut(kind: StoreKind) throws {
    let stack = try Stack(kind, timeout: 0.05)
    try stack.context.transaction {
      try inParallel(1) { _ in
        try stack.elsewhere { rival in
          rival.book("waiting")
          let error = try failure { try rival.transaction { Issue.record("It had the lock.") } }
          #expect(error.code == NSPersistentStoreTimeoutError && rival.hasChanges)
        }
      }
    }
  }

  @Test(.timeLimit(.minutes(10)), arguments: StoreKind.allCases)
  func theTokenChangesWithEachCommitOnly(kind: StoreKind) async throws {
    let stack = try Stack(kind, history: true)
    let (calls, listener) = AsyncStream<Void>.makeStream()
    let observation = try stack.store.observeChanges { listener.yield() }
    let first = try stack.store.changeToken()
    try stack.context.transaction { _ = try stack.context.titles() }
    #expect(try stack.store.changeToken() == first && stack.context.changeToken() == first)

    try stack.saveBooks("A")
    for await _ in calls { break }
    observation.cancel()
    let second = try stack.store.changeToken()
    #expect(second != first && (first.transactionNumber, second.transactionNumber) == (0, 1))
  }

  @Test(arguments: StoreKind.allCases) func aQueryGenerationLastsUntilASave(kind: StoreKind) throws
  {
    let stack = try Stack(kind)
    let (context, twin) = (stack.context, stack.newContext())
    try stack.saveBooks("A")
    try context.setQueryGenerationFrom(.current)
    #expect(try context.titles() == ["A"])
    try stack.saveBooks("B")
    try twin.setQueryGenerationFrom(context.queryGenerationToken)
    #expect(try context.titles() == ["A"] && twin.titles() == ["A"])

    context.book("C")
    try context.save()
    #expect(try context.titles() == ["A", "B", "C"] && twin.titles() == ["A"])
    try twin.setQueryGenerationFrom(nil)
    #expect(try twin.titles() == ["A", "B", "C"])
    let stranger = try Stack(kind).context
    _ = try failure { try stranger.setQueryGenerationFrom(context.queryGenerationToken) }
  }
}
