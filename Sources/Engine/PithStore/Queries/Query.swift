import Foundation
import PithPredicates

/// A checked request with its values, ready for a store or for matching in memory.
package struct Query: Sendable {
  package private(set) var plan: QueryPlan
  /// Converted to the types of the properties that they are compared with.
  package private(set) var arguments: [Value]
  package var limit: Int?
  package var offset: Int = 0
  /// The stores to draw on, if there are several.
  package var places: StorePlaces = .all
  /// Whether the caller holds on to every row, so that a store may as well read them all first.
  package var keepsAllRows: Bool = false

  /// Throws for an unknown key, a value of the wrong type, or a predicate that is nested too deep.
  package init(_ entity: EntitySchema, shape: QueryShape, arguments: consuming [Value] = []) throws
  {
    var converted: [Value] = consume arguments
    if converted.allSatisfy({ ArgumentKind($0) == .single }) {
      plan = try entity.plan(for: shape)
    } else {
      var detailed: QueryShape = shape
      detailed.argumentKinds = converted.map(ArgumentKind.init)
      plan = try entity.plan(for: detailed)
    }
    for use in plan.argumentUses {
      // A text mostly stays as it is, and the caller's array is then not copied.
      if use.keeps(converted[use.index]) { continue }
      converted[use.index] = try use.convert(converted[use.index])
    }
    self.arguments = converted
  }

  /// The rows with these keys, which belong to one hierarchy.
  package init(_ entity: EntitySchema, keys: [RowKey]) throws {
    if keys.count == 1 {
      try self.init(entity, shape: Self.oneRow, arguments: [.row(keys[0])])
    } else {
      try self.init(entity, shape: Self.someRows, arguments: [.list(keys.map(Value.row))])
    }
  }

  private static let oneRow: QueryShape = .comparing([], .equal)
  private static let someRows: QueryShape = .comparing([], .in)

  /// A query whose columns are expressions over the entity.
  package init(_ entity: EntitySchema, computing expressions: [(term: Term, arguments: [Value])])
    throws
  {
    var arguments: [Value] = []
    var shape: QueryShape = QueryShape()
    shape.projection = Projection(
      columns: expressions.map { expression in
        defer { arguments += expression.arguments }
        return Projection.Column(name: "", term: expression.term, argumentOffset: arguments.count)
      })
    try self.init(entity, shape: shape, arguments: arguments)
  }

  /// The query whose one column is a derived attribute's value.
  package init(derivationOf attribute: PropertySchema) throws {
    try self.init(
      attribute.owner, computing: attribute.derivation.map { [($0.term, $0.constants)] } ?? [])
  }

  /// The same query with each row key among its arguments replaced.
  package func updatingKeys(_ update: (RowKey) -> RowKey) -> Query {
    func updated(_ value: Value) -> Value {
      switch value {
      case .row(let key): .row(update(key))
      case .list(let values): .list(values.map(updated))
      default: value
      }
    }
    var query: Query = self
    query.arguments = arguments.map(updated)
    return query
  }

  /// The same query for every row of the entity, unsorted.
  package func unfiltered() throws -> Query {
    var shape: QueryShape = QueryShape()
    shape.includesSubentities = plan.shape.includesSubentities
    var query = try Query(plan.entity, shape: shape)
    query.places = places
    return query
  }

  /// The same query with columns for what it sorts by, after any that it has, and which they are.
  func selectingSortValues() throws -> (query: Query, columns: [Int]) {
    var projection = plan.shape.projection ?? Projection(columns: [])
    let columns = plan.shape.sorts.map { sort in
      let known = projection.columns.firstIndex { sort.term == .keyPath([$0.name]) }
      if known == nil { projection.columns.append(Projection.Column(name: "", term: sort.term)) }
      return known ?? projection.columns.count - 1
    }
    var (query, shape) = (self, plan.shape)
    shape.projection = projection
    query.plan = try plan.entity.plan(for: shape)
    return (query, columns)
  }
}

extension QueryShape {
  /// Compares a key path, or any of its values if it crosses a to-many, with one argument.
  static func comparing(
    _ steps: [PropertySchema], _ operator: Comparison.Operator
  ) -> QueryShape {
    let comparison: Comparison = Comparison(
      .keyPath(steps.map(\.name)), `operator`, .argument(0),
      quantifier: steps.contains { $0.kind == .toMany } ? .any : .direct)
    var shape: QueryShape = QueryShape(predicate: PredicateShape(.comparison(comparison)))
    shape.allowsNestedToMany = true
    return shape
  }

  /// Each key equals the argument in the same position.
  package static func matching(_ keys: [String]) -> QueryShape {
    let tests: [Condition] = keys.enumerated().map { index, key in
      .comparison(Comparison(.keyPath([key]), .equal, .argument(index)))
    }
    return QueryShape(predicate: PredicateShape(.and(tests)))
  }
}
