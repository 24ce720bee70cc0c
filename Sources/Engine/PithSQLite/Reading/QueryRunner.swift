import Foundation
import PithPredicates
import PithSQL
import PithStore
import Synchronization

/// Runs queries on a connection that the caller holds.
final class QueryRunner: Sendable {
  /// The statements that a plan or a relationship can need.
  private enum Kind: Int {
    case rows, unorderedRows, keys, count, tuples, membersOfOne, membersOfSeveral, links,
      linksInRange
  }

  let layout: Layout
  private let externalData: ExternalData
  /// Tells this layout's statements from those of another model on the same connection.
  private let id: Int
  private let readers: Locked<[RowReader?]>

  private static let lastID: Atomic<Int> = Atomic(0)

  init(_ layout: Layout, externalData: ExternalData) {
    self.layout = layout
    self.externalData = externalData
    id = Self.lastID.add(1, ordering: .relaxed).newValue
    readers = Locked(Array(repeating: nil, count: layout.schema.entities.count + 1))
  }

  func rows(_ query: Query, on connection: Connection, visit: (consuming Row) throws -> Bool) throws
  {
    let reader: RowReader = reader(for: query.plan.entity)
    let statement: Statement = try start(.rows, query, on: connection) {
      $0.select(reader.selection.sql, limitParameter: $1)
    }
    if query.keepsAllRows, query.limit == nil, query.offset == 0, !query.plan.orderings.isEmpty,
      try statement.sortsAllRows(on: connection), let order = RowOrder(of: query.plan)
    {
      return try rows(query, sortedBy: order, on: connection, visit: visit)
    }
    defer { statement.reset() }
    var arena: RowArena = RowArena()
    while try statement.step(), try visit(try reader.row(statement, in: &arena)) {}
  }

  private func rows(
    _ query: Query, sortedBy order: RowOrder, on connection: Connection,
    visit: (consuming Row) throws -> Bool
  ) throws {
    let reader = reader(for: query.plan.entity)
    let statement = try start(.unorderedRows, query, on: connection) { compiler, _ in
      compiler.selectUnordered(reader.selection.sql)
    }
    defer { statement.reset() }
    var (rows, arena) = ([Row](), RowArena())
    while try statement.step() { rows.append(try reader.row(statement, in: &arena)) }
    for place in order.places(of: rows) where try !visit(rows[Int(place)]) { return }
  }

  func keys(_ query: Query, on connection: Connection) throws -> [RowKey] {
    let entity: EntitySchema = query.plan.entity
    let reader: RowReader = reader(for: entity)
    // Leaving Z_ENT unread lets an index answer alone.
    let number: String = entity.hasSubentities ? "t0.Z_ENT" : String(entity.number)
    let statement: Statement = try start(.keys, query, on: connection) {
      $0.select("t0.Z_PK, \(number)", limitParameter: $1)
    }
    defer { statement.reset() }
    var keys: [RowKey] = []
    while try statement.step() { keys.append(try reader.key(statement)) }
    return keys
  }

  func count(_ query: Query, on connection: Connection) throws -> Int {
    let statement: Statement = try start(.count, query, on: connection) { compiler, _ in
      compiler.count()
    }
    defer { statement.reset() }
    return try statement.step() ? Int(statement.integer(0)) : 0
  }

  func tuples(_ query: Query, on connection: Connection) throws -> [[Value]] {
    guard let selection: Selection = query.plan.selection else { return [] }
    let statement: Statement = try start(.tuples, query, on: connection) {
      $0.select(selection, limitParameter: $1)
    }
    defer { statement.reset() }
    var tuples: [[Value]] = []
    while try statement.step() { tuples.append(selection.tuple(from: statement.values)) }
    return tuples
  }

  func members(
    of relationship: PropertySchema, owners: [Int64], on connection: Connection,
    visit: (Int64, consuming Row) throws -> Void
  ) throws {
    if relationship.isManyToMany && owners.count > 1 {
      return try sharedMembers(of: relationship, owners: owners, on: connection, visit: visit)
    }
    let reader: RowReader = reader(for: relationship.destination)
    let kind: Kind = owners.count == 1 ? .membersOfOne : .membersOfSeveral
    let statement: Statement = try connection.statement(for: key(relationship.id, kind)) {
      reader.selection.members(
        of: relationship, in: layout, owners: kind == .membersOfOne ? "= ?" : connection.inIDs)
    }
    try statement.bind(kind == .membersOfOne ? .integer(owners[0]) : .ids(owners), at: 1)
    defer { statement.reset() }
    var arena: RowArena = RowArena()
    while try statement.step() {
      let owner = statement.integer(reader.selection.columnCount)
      try visit(owner, try reader.row(statement, in: &arena))
    }
  }

  /// Several owners of a many-to-many often share members, so each member's row is read once.
  private func sharedMembers(
    of relationship: PropertySchema, owners: [Int64], on connection: Connection,
    visit: (Int64, consuming Row) throws -> Void
  ) throws {
    var scan = OwnerScan(owners)
    let isRange = scan.bounds != nil
    let statement = try connection.statement(
      for: key(relationship.id, isRange ? .linksInRange : .links)
    ) {
      let link = layout.link(of: relationship)
      let order = [link.owner, link.position, link.member].compactMap { $0 }
      return "SELECT \(link.owner), \(link.member) FROM \(link.table) "
        + "WHERE \(link.owner) \(isRange ? "BETWEEN ? AND ?" : "IN (\(ValueListTable.select("?")))") "
        + "ORDER BY \(order.joined(separator: ", "))"
    }
    try statement.bind(scan.bounds ?? [.ids(scan.ids)])
    defer { statement.reset() }
    let destination = relationship.destination
    var members: [QuickKey: Row?] = [:]
    // The running statement keeps its snapshot, so the rows are those that the links lead to.
    while try statement.step() {
      let (owner, id) = (statement.integer(0), statement.integer(1))
      guard scan.includes(owner) else { continue }
      var member = members[QuickKey(id)]
      if member == nil {
        member = try row(RowKey(id: id, entity: destination.number), on: connection)
        members[QuickKey(id)] = member
      }
      if case let row?? = member { try visit(owner, row) }
    }
  }

  private func row(_ key: RowKey, on connection: Connection) throws -> Row? {
    var found: Row?
    try rows(try Query(layout.schema[key.entity], keys: [key]), on: connection) { row in
      found = copy row
      return false
    }
    return found
  }

  /// The query's statement with its values bound.
  private func start(
    _ kind: Kind, _ query: Query, on connection: Connection,
    sql: (inout SQLiteCompiler, _ limitParameter: Int?) -> String
  ) throws -> Statement {
    let plan: QueryPlan = query.plan
    if let reason = plan.memoryOnlyReason { throw NSError.badRequest(reason) }
    let isLimited: Bool = kind != .count && (query.limit != nil || query.offset > 0)
    let limitParameter: Int = query.arguments.count + 1
    let statementKey: Connection.StatementKey = key(
      plan.id, kind, limitParameter: isLimited ? limitParameter : 0)
    let statement: Statement = try connection.statement(for: statementKey) {
      var compiler: SQLiteCompiler = SQLiteCompiler(plan, layout: layout)
      return sql(&compiler, isLimited ? limitParameter : nil)
    }
    try statement.bind(query.arguments)
    if isLimited {
      statement.bind(Int64(query.limit ?? -1), at: Int32(limitParameter))
      statement.bind(Int64(query.offset), at: Int32(limitParameter + 1))
    }
    return statement
  }

  private func key(_ subject: Int, _ kind: Kind, limitParameter: Int = 0) -> Connection.StatementKey
  {
    Connection.StatementKey(
      subject: subject, variant: id << 32 | limitParameter << 4 | kind.rawValue)
  }

  private func reader(for entity: EntitySchema) -> RowReader {
    readers.withLock { readers in
      if let known = readers[Int(entity.number)] { return known }
      let reader: RowReader = RowReader(entity, layout: layout, externalData: externalData)
      readers[Int(entity.number)] = reader
      return reader
    }
  }
}
