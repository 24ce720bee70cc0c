import Foundation
import PithPredicates
import PithSQL
import PithStore

/// Turns one layout's queries into statements, and keeps them by shape.
final class QueryRunner: Sendable {
  enum Kind: Hashable, Sendable {
    case rows, keys, count, tuples
    /// Sets attributes to the query's columns. The ids of the rows take the window's place.
    case assignment([PropertySchema])
  }

  private struct Shape: Hashable, Sendable {
    let plan: Int
    let kind: Kind
    let arguments: [ParameterType]
    let isLimited: Bool
  }

  let layout: Layout
  let writes: RowStatements
  private let abridged: Set<PropertySchema>
  private let readers: [RowReader]
  private let queries: BoundedCache<Shape, CompiledQuery> = BoundedCache()
  private let sqlByIDs: BoundedCache<[Int], String> = BoundedCache()

  init(_ layout: Layout) {
    self.layout = layout
    writes = RowStatements(layout)
    abridged = Set(layout.postgresIndexes.flatMap(\.abridged))
    readers = layout.schema.entities.map { RowReader($0, layout: layout) }
  }

  func reader(for entity: EntitySchema) -> RowReader { readers[Int(entity.number) - 1] }

  func compile(_ query: Query, for kind: Kind) throws -> CompiledQuery {
    let plan = query.plan
    if let reason = plan.memoryOnlyReason { throw NSError.badRequest(reason) }
    let shape = Shape(
      plan: plan.id, kind: kind, arguments: query.arguments.map(ParameterType.init(of:)),
      isLimited: query.limit != nil || query.offset > 0)
    return try queries.value(for: shape) {
      let isAssignment = if case .assignment = kind { true } else { false }
      var compiler = PostgresCompiler(
        plan, arguments: shape.arguments,
        window: [ParameterType(.bigint, isList: isAssignment), ParameterType(.bigint)],
        layout: layout, abridged: abridged)
      switch (kind, plan.selection) {
      case (.rows, _):
        let selection = reader(for: plan.entity).selection
        guard !shape.isLimited, let order = RowOrder(of: plan, in: selection) else {
          return compiler.select(selection.sql, isLimited: shape.isLimited)
        }
        var compiled = compiler.selectUnordered(selection.sql)
        compiled.order = order
        return compiled
      case (.keys, _):
        // Leaving Z_ENT unread lets an index answer alone.
        let number = plan.entity.hasSubentities ? "t0.Z_ENT" : "\(plan.entity.number)::bigint"
        return compiler.select("t0.Z_PK, \(number)", isLimited: shape.isLimited)
      case (.count, _):
        return compiler.count()
      case (.tuples, let selection?):
        return compiler.select(selection, isLimited: shape.isLimited)
      case (.assignment(let attributes), let selection?):
        return compiler.assign(attributes, to: selection)
      case (_, nil):
        throw NSError.badRequest("The request has nothing to select.")
      }
    }
  }

  /// Selects the rows with these ids in an entity's hierarchy, in any order.
  func command(forRows ids: some Collection<Int64>, of root: EntitySchema) throws -> Command {
    try command(keptAs: [-Int(root.number)], ids: ids) {
      "SELECT \(reader(for: root).selection.sql) FROM \(layout.table(of: root)) t0 WHERE t0.Z_PK \($0)"
    }
  }

  /// For a single owner, it leaves the owner's column NULL.
  func command(forMembersOf relationship: PropertySchema, owners: [Int64]) throws -> Command {
    try command(keptAs: [relationship.id], ids: owners) { test in
      let selection = reader(for: relationship.destination).selection
      guard let column = ownerColumn(inMembersOf: relationship) else {
        return selection.members(of: relationship, in: layout, owners: test)
      }
      return "SELECT \(selection.sql(blanking: owners.count == 1 ? column : nil)) "
        + "FROM \(layout.table(of: relationship.destination)) t0 "
        + "WHERE t0.\(layout.link(of: relationship).owner) \(test)"
    }
  }

  /// Nil unless each member's row names its owner, and the members have no order of their own. They
  /// are then selected in any order.
  func ownerColumn(inMembersOf relationship: PropertySchema) -> Int32? {
    guard !relationship.isOrdered, let inverse = relationship.inverse else { return nil }
    return reader(for: relationship.destination).selection.column(of: inverse)
  }

  /// Selects the links of a many-to-many, by owner and in their order, as an array of the owners'
  /// ids and one of the members'. libpq takes in a row for each link several times more slowly.
  func command(forLinksOf relationship: PropertySchema, owners: OwnerScan) throws -> Command {
    func sql(_ test: String) -> String {
      let link = layout.link(of: relationship)
      let order = [link.owner, link.position.map { "\($0) NULLS FIRST" }, link.member]
      // An aggregate takes a subquery's rows in their order, so long as nothing is joined to them.
      return """
        SELECT array_agg(\(link.owner)), array_agg(\(link.member)) FROM (
          SELECT \(link.owner), \(link.member) FROM \(link.table) WHERE \(link.owner) \(test)
          ORDER BY \(order.compactMap(\.self).joined(separator: ", "))) links
        """
    }
    guard let bounds = owners.bounds else {
      return try command(keptAs: [relationship.id, 0], ids: owners.ids, sql: sql)
    }
    return try Command(sql("BETWEEN $1 AND $2"), bounds)
  }

  private func command(
    keptAs key: [Int], ids: some Collection<Int64>, sql: (_ test: String) -> String
  )
    throws -> Command
  {
    var arguments = Arguments()
    if ids.count == 1, let id = ids.first {
      try arguments.append(.integer(id), as: .bigint)
    } else {
      try arguments.append(list: ids.lazy.map(Value.integer), of: .bigint)
    }
    let text = sqlByIDs.value(for: key + [ids.count == 1 ? 1 : 0]) {
      sql(ids.count == 1 ? "= $1" : "= ANY($1)")
    }
    return Command(text, arguments)
  }
}
