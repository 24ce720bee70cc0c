import PithPredicates
import PithSQL
import PithStore

/// Writes SQLite's SQL for a plan. Argument `n` is parameter `n + 1`.
struct SQLiteCompiler: SQLCompiler {
  static let prefersUncorrelatedMembers: Bool = true

  let plan: QueryPlan
  let layout: Layout
  var sources: Sources

  init(_ plan: QueryPlan, layout: Layout) {
    self.plan = plan
    self.layout = layout
    sources = Sources(plan.entity, in: layout)
  }

  // MARK: Statements

  /// Selects columns of `t0`, in the plan's order.
  ///
  /// With `limitParameter`, that parameter is the limit and the next one the offset.
  mutating func select(_ columns: String, limitParameter: Int?) -> String {
    let order = (orderings() + ["t0.Z_PK"]).joined(separator: ", ")
    return "SELECT \(columns) \(source()) ORDER BY \(order)" + Self.limit(limitParameter)
  }

  /// The same in any order.
  mutating func selectUnordered(_ columns: String) -> String {
    "SELECT \(columns) \(source())"
  }

  mutating func count() -> String {
    "SELECT count(*) \(source())"
  }

  mutating func select(_ selection: Selection, limitParameter: Int?) -> String {
    let selected = selection.columns.flatMap { column in
      let value = sql(column.operand)
      guard case .object(let entity) = column.type else { return [value] }
      return columns(forObject: value, of: entity)
    }
    let groups = selection.groups.map { sql($0) }
    let having = selection.having.map { sql($0) }
    let order = orderings() + (groups.isEmpty ? ["t0.Z_PK"] : groups)
    return "SELECT \(selection.isDistinct ? "DISTINCT " : "")\(selected.joined(separator: ", ")) "
      + source()
      + (groups.isEmpty ? "" : " GROUP BY \(groups.joined(separator: ", "))")
      + (having.map { " HAVING \($0)" } ?? "")
      + " ORDER BY \(order.joined(separator: ", "))" + Self.limit(limitParameter)
  }

  /// A subquery for one operand of the row whose id `id` gives.
  mutating func scalar(_ operand: Operand, id: String) -> String {
    let value = sql(operand)
    return "(SELECT \(value) \(source(where: ["t0.Z_PK = \(id)"])))"
  }

  private static func limit(_ parameter: Int?) -> String {
    parameter.map { " LIMIT ?\($0) OFFSET ?\($0 + 1)" } ?? ""
  }

  private mutating func source() -> String {
    let conditions = conditions()
    return source(where: conditions)
  }

  private mutating func orderings() -> [String] {
    plan.orderings.map { ordering in
      SQLFunctions.collate(sql(ordering.operand), ordering.collation)
        + (ordering.isAscending ? "" : " DESC")
    }
  }

  // MARK: Values

  func argument(_ index: Int) -> String { "?\(index + 1)" }

  func element(_ position: Int, ofArgument index: Int) -> String {
    "(\(ValueListTable.select(argument(index))) LIMIT 1 OFFSET \(position))"
  }

  func value(in column: String, of property: PropertySchema?) -> String {
    property?.usesExternalStorage == true ? "substr(\(column), 2)" : column
  }

  func call(_ function: Term.Function, _ operands: [String]) -> String {
    SQLFunctions.call(function, operands)
  }

  func aggregate(_ aggregate: Term.Aggregate, of value: String?) -> String {
    let function =
      switch aggregate {
      case .count: "count"
      case .sum: "pith_sum"
      case .average: "avg"
      case .min: "min"
      case .max: "max"
      }
    return "\(function)(\(value ?? "*"))"
  }

  func subquery(for aggregate: String, _ rows: String) -> String {
    "(SELECT \(aggregate) \(rows))"
  }

  // MARK: Tests

  func compare(
    _ left: String, _ operator: Comparison.Operator, _ right: String, _ options: TextOptions
  ) -> String {
    if let symbol = `operator`.symbol {
      return "\(SQLFunctions.fold(left, options)) \(symbol) \(SQLFunctions.fold(right, options))"
    }
    // An empty pattern matches nothing. A range lets an index answer BEGINSWITH.
    switch (`operator`, options) {
    case (.contains, []):
      return "instr(\(left), \(right)) * (\(right) <> '') > 0"
    case (.beginsWith, []):
      return "(\(left) >= \(right) AND \(left) < iif(\(right) = '', '', \(right) || x'FF'))"
    default:
      return SQLFunctions.match(left, `operator`, right, options)
    }
  }

  /// Nils are left out of the list, where they would make every miss unknown.
  func test(_ value: String, inListAt index: Int, _ options: TextOptions) -> String {
    let members = ValueListTable.select(argument(index), as: SQLFunctions.fold("value", options))
    return "\(SQLFunctions.fold(value, options)) IN (\(members) WHERE value NOT NULL)"
  }
}
