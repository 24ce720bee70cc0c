import PithPredicates
import PithSQL
import PithStore

/// Changes the rows of the entities' tables, inside the caller's transaction.
///
/// Most statements are only queued, so a conflict shows when the connection is next flushed.
final class TableWriter: TableWriting, PostgresReader {
  let connection: Connection
  let runner: QueryRunner
  private let forecast: Forecast?
  private let presumes: Bool
  /// The rows of the last insert, until their links have been added.
  private var newRows: [Row] = []

  /// - Parameter presumes: Whether it may guess ids by the forecast, and leave checks to the server.
  ///   The caller must then try again without, should the transaction fail.
  init(
    _ runner: QueryRunner, on connection: Connection, forecast: Forecast? = nil,
    presumes: Bool = false
  ) {
    self.runner = runner
    self.connection = connection
    self.forecast = forecast
    self.presumes = presumes
  }

  var layout: Layout { runner.layout }

  func withConnection<Result>(onOneSnapshot: Bool, _ body: (Connection) throws -> Result) throws
    -> Result
  {
    try body(connection)
  }

  // MARK: Ids

  func reserveIDs(_ count: Int, for entity: EntitySchema) throws -> [Int64] {
    let sequence = IDSequence(ofTable: layout.table(of: entity), on: connection)
    if presumes, count < RowBatch.manyRows, let guess = forecast?.guessIDs(count, for: entity) {
      try sequence.enqueueDrawing(guess)
      return Array(guess.ids)
    }
    let draw = try sequence.draw(count)
    forecast?.note(draw.ids, from: draw.sequence, for: entity)
    return draw.ids
  }

  // MARK: Rows

  func insert(_ rows: [Row]) throws {
    newRows = rows
    for (entity, rows) in byEntity(rows) {
      let statement = runner.writes.insert(into: entity)
      let batch = RowBatch(rows: rows[...], columns: statement.columns)
      if batch.isLarge {
        try batch.copy(into: layout.table(of: entity), on: connection)
      } else {
        try connection.enqueue(statement.command(for: batch))
      }
    }
  }

  func delete(_ deletions: [ChangeSet.Deletion]) throws {
    let rows = deletions.sorted { $0.key.id < $1.key.id }.map {
      Row(key: $0.key, version: $0.version, values: [])
    }
    for (entity, rows) in byEntity(rows) {
      try changeExactly(rows, by: runner.writes.delete(from: entity))
      for relationship in entity.relationships {
        for side in layout.ownerColumns(of: relationship) {
          try connection.enqueue(
            "DELETE FROM \(layout.link(of: relationship).table) WHERE \(side) = ANY($1)",
            [.ids(rows.map(\.key.id))])
        }
      }
    }
  }

  func update(_ updates: [ChangeSet.Update]) throws {
    guard !updates.isEmpty else { return }
    let updates = Self.joined(updates)
    try vacateUniqueValues(before: updates)
    for update in updates {
      let entity = layout.schema[update.rows[0].key.entity]
      try changeExactly(
        update.rows,
        by: runner.writes.update(update.slots, of: entity, checksVersions: update.checksVersions))
    }
  }

  /// One update for each entity and set of properties. Rows go by entity and id, so that two saves
  /// seldom wait for each other.
  private static func joined(_ updates: [ChangeSet.Update]) -> [ChangeSet.Update] {
    guard updates.count > 1 || updates.first?.rows.count != 1 else { return updates }
    let groups = Dictionary(grouping: updates.filter { !$0.rows.isEmpty }) {
      [Int($0.rows[0].key.entity), $0.checksVersions ? 1 : 0] + $0.slots
    }
    return groups.sorted { $0.key.lexicographicallyPrecedes($1.key) }.map { _, alike in
      var rows = alike.count == 1 ? alike[0].rows : alike.flatMap(\.rows)
      if rows.indices.dropFirst().contains(where: { rows[$0].key.id < rows[$0 - 1].key.id }) {
        rows.sort { $0.key.id < $1.key.id }
      }
      return ChangeSet.Update(rows, slots: alike[0].slots, checksVersions: alike[0].checksVersions)
    }
  }

  /// PostgreSQL checks uniqueness row by row. So when several rows change such values, they first
  /// give up their old ones, which lets them swap.
  private func vacateUniqueValues(before updates: [ChangeSet.Update]) throws {
    guard updates.count > 1 || updates.first?.rows.count != 1 else { return }
    let affected = updates.compactMap { update -> (rows: [Row], unique: [PropertySchema])? in
      let entity = layout.schema[update.rows[0].key.entity]
      let constrained = entity.root.family.flatMap(\.ownConstraints).joined()
      let unique = update.slots.map { entity.properties[$0] }.filter(constrained.contains)
      return unique.isEmpty ? nil : (update.rows, unique)
    }
    guard affected.reduce(0, { $0 + $1.rows.count }) > 1 else { return }
    for (rows, unique) in affected {
      let nils = unique.map { "\(layout.column(of: $0)) = NULL" }.joined(separator: ", ")
      try connection.enqueue(
        "UPDATE \(layout.table(of: unique[0].owner)) SET \(nils) WHERE Z_PK = ANY($1)",
        [.ids(rows.map(\.key.id))])
    }
  }

  /// Queues a statement that must find each of the rows, whose ids ascend.
  private func changeExactly(_ rows: [Row], by statement: RowStatement) throws {
    for batch in RowBatch(rows: rows[...], columns: statement.columns).pieces {
      if presumes && rows.count < RowBatch.manyRows {
        try connection.enqueue(statement.exactCommand(for: batch))
        continue
      }
      for (command, count) in try statement.commands(for: batch) {
        try connection.enqueue(command) { reply in
          guard reply.changedRowCount == count else { throw WriteConflict.stale }
        }
      }
    }
  }

  private func byEntity(_ rows: [Row]) -> [(entity: EntitySchema, rows: [Row])] {
    if let number = rows.first?.key.entity,
      rows.indices.allSatisfy({ rows[$0].key.entity == number })
    {
      return [(layout.schema[number], rows)]
    }
    return Dictionary(grouping: rows) { QuickKey(Int64($0.key.entity)) }.values
      .map { (layout.schema[$0[0].key.entity], $0) }.sorted { $0.0.number < $1.0.number }
  }

  func assign(_ attributes: [PropertySchema], to columns: Query, in keys: [RowKey]) throws {
    guard !attributes.isEmpty, !keys.isEmpty else { return }
    try connection.run(
      runner.compile(columns, for: .assignment(attributes))
        .command(for: columns.arguments, window: [.ids(keys.map(\.id)), .null], on: connection))
  }

  // MARK: Relationships

  func change(_ links: [ChangeSet.Link]) throws {
    let rows = exchange(&newRows, with: [])
    let new = rows.count < RowBatch.manyRows ? [] : Set(rows.lazy.map(\.key))
    for (relationship, links) in Dictionary(grouping: links, by: \.relationship) {
      guard let join = layout.joinsByProperty[relationship.id] else { continue }
      try enqueue(
        "DELETE FROM \(join.table) t USING unnest($1, $2) u(owner, member) "
          + "WHERE t.\(join.owner) = u.owner AND t.\(join.member) = u.member",
        pairs: links.flatMap { link in link.removed.map { (link.owner.id, $0.id) } })
      try add(links, to: join, new: new)
    }
  }

  /// No link of a new row can be there already, so many of those may go by COPY.
  private func add(_ links: [ChangeSet.Link], to join: Layout.Link, new: Set<RowKey>) throws {
    var (fresh, others) = ([(Int64, Int64)](), [(Int64, Int64)]())
    for link in links {
      let isNew = new.contains(link.owner)
      for member in link.added {
        let pair = (link.owner.id, member.id)
        if isNew || new.contains(member) { fresh.append(pair) } else { others.append(pair) }
      }
    }
    try enqueue(
      "INSERT INTO \(join.table) (\(join.owner), \(join.member)) SELECT * FROM unnest($1, $2) "
        + "ON CONFLICT DO NOTHING", pairs: others)
    guard !fresh.isEmpty else { return }
    fresh.sortForJoinTable(ownerCount: links.count)
    try connection.copy(fresh, into: join.table, columns: [join.owner, join.member]) {
      pair, encoder in
      encoder.append(word: pair.0)
      encoder.append(word: pair.1)
    }
  }

  private func enqueue(_ sql: String, pairs: [(owner: Int64, member: Int64)]) throws {
    guard !pairs.isEmpty else { return }
    var arguments = Arguments()
    try arguments.append(list: pairs.lazy.map { .integer($0.owner) }, of: .bigint)
    try arguments.append(list: pairs.lazy.map { .integer($0.member) }, of: .bigint)
    try connection.enqueue(Command(sql, arguments))
  }

  func change(_ order: ChangeSet.Order) throws {
    let (link, step) = (layout.link(of: order.relationship), Layout.positionStep)
    guard let position = link.position, !order.members.isEmpty else { return }
    try connection.enqueue(
      """
      UPDATE \(link.table) t SET \(position) = u.place * \(step) + (
        SELECT coalesce(max(s.\(position)), \(step)) FROM \(link.table) s WHERE s.\(link.owner) = $1)
      FROM unnest($2) WITH ORDINALITY u(member, place)
      WHERE t.\(link.owner) = $1 AND t.\(link.member) = u.member
      """, [.row(order.owner), .list(order.members.map(Value.row))])
  }
}
