import PithPredicates
import PithSQL
import PithStore

/// Answers queries on a connection that it is lent for each one.
///
/// A reply is in memory before any of its rows is visited, so a visitor may use the connection.
protocol PostgresReader: StoreReader {
  var runner: QueryRunner { get }

  /// - Parameter onOneSnapshot: Whether `body` runs several statements that must agree.
  func withConnection<Result>(onOneSnapshot: Bool, _ body: (Connection) throws -> Result) throws
    -> Result
}

extension PostgresReader {
  func rows(_ query: Query, visit: (consuming Row) throws -> Bool) throws {
    let compiled = try runner.compile(query, for: .rows)
    let (reply, reader) = (try run(compiled, for: query), runner.reader(for: query.plan.entity))
    try reader.walk(reply, in: compiled.order) { (_, row: consuming Row) in try visit(row) }
  }

  func stream(_ query: Query, visit: (consuming Row) throws -> Bool) throws {
    try stream(query, writeCount: { 0 }, visit: visit)
  }

  /// Reads the keys, and then the rows a few megabytes at a time.
  ///
  /// - Parameter writeCount: Differs after the reader's own session has written.
  func stream(_ query: Query, writeCount: () -> Int, visit: (consuming Row) throws -> Bool) throws {
    var (remaining, pace) = (try keys(query)[...], Pace())
    while !remaining.isEmpty {
      let (batch, before) = (remaining.prefix(pace.count), writeCount())
      let reply = try run(runner.command(forRows: batch.map(\.id), of: query.plan.entity.root))
      let byID = try rowsByID(in: reply, of: query.plan.entity.root)
      pace.adapt(to: reply)
      // What `visit` writes may change the rows that have been read ahead.
      for key in batch where writeCount() == before {
        remaining.removeFirst()
        if let row = byID[QuickKey(key.id)], try !visit(row) { return }
      }
      if writeCount() != before { pace = Pace() }
    }
  }

  func rows(for keys: [RowKey], of schema: Schema) throws -> [Row] {
    try Dictionary(grouping: keys) { schema[$0.entity].rootNumber }.flatMap { root, keys in
      let reply = try run(runner.command(forRows: keys.map(\.id), of: schema[root]))
      return try runner.reader(for: schema[root]).rows(of: reply)
    }
  }

  func keys(_ query: Query) throws -> [RowKey] {
    let (reply, reader) = (try reply(to: query, for: .keys), runner.reader(for: query.plan.entity))
    return try reply.rows.map { try reader.key($0, of: reply) }
  }

  func count(_ query: Query) throws -> Int {
    Int(try reply(to: query, for: .count).integer(0, 0))
  }

  func tuples(_ query: Query) throws -> [[Value]] {
    guard let selection = query.plan.selection else { return [] }
    return try reply(to: query, for: .tuples).allValues.map(selection.tuple)
  }

  func members(
    of relationship: PropertySchema, owners: [RowKey], visit: (Int64, consuming Row) throws -> Void
  ) throws {
    if relationship.isManyToMany && owners.count > 1 {
      return try sharedMembers(of: relationship, owners: owners, visit: visit)
    }
    let reply = try run(runner.command(forMembersOf: relationship, owners: owners.map(\.id)))
    let reader = runner.reader(for: relationship.destination)
    let ownerColumn = runner.ownerColumn(inMembersOf: relationship)
    if let ownerColumn, owners.count == 1 { reply.fill(ownerColumn, with: owners[0].id) }
    let order = ownerColumn.map { RowOrder(groupedBy: owners.count == 1 ? nil : $0) }
    let column = ownerColumn ?? reader.selection.columnCount
    try reader.walk(reply, in: order) { (place, row: consuming Row) in
      try visit(reply.integer(place, column), row)
      return true
    }
  }

  /// Several owners of a many-to-many often share members, so each member's row is read once.
  private func sharedMembers(
    of relationship: PropertySchema, owners: [RowKey], visit: (Int64, consuming Row) throws -> Void
  ) throws {
    let root = relationship.destination.root
    var scan = OwnerScan(owners.map(\.id))
    var links: [(owner: Int64, member: Int64)] = []
    let reply = try withConnection(onOneSnapshot: true) { connection in
      let lists = try connection.run(runner.command(forLinksOf: relationship, owners: scan))
      let (allOwners, allMembers) = (lists.integers(0, 0), lists.integers(0, 1))
      var (ids, seen) = ([Int64](), Set<QuickKey>())
      links.reserveCapacity(allOwners.count)
      for (owner, member) in zip(allOwners, allMembers) where scan.includes(owner) {
        links.append((owner, member))
        if seen.insert(QuickKey(member)).inserted { ids.append(member) }
      }
      return try connection.run(runner.command(forRows: ids, of: root))
    }
    let members = try rowsByID(in: reply, of: root)
    for link in links {
      if let member = members[QuickKey(link.member)] { try visit(link.owner, member) }
    }
  }

  private func rowsByID(in reply: Reply, of entity: EntitySchema) throws -> [QuickKey: Row] {
    Dictionary(
      uniqueKeysWithValues: try runner.reader(for: entity).rows(of: reply).map {
        (QuickKey($0.key.id), $0)
      })
  }

  private func run(_ command: Command) throws -> Reply {
    try withConnection(onOneSnapshot: false) { try $0.run(command) }
  }

  private func reply(to query: Query, for kind: QueryRunner.Kind) throws -> Reply {
    try run(runner.compile(query, for: kind), for: query)
  }

  private func run(_ compiled: CompiledQuery, for query: Query) throws -> Reply {
    try withConnection(onOneSnapshot: compiled.readsFirst) {
      try $0.run(compiled.command(for: query.arguments, window: query.window, on: $0))
    }
  }
}
