import PithModel
import PithPredicates

/// A condition whose keys are resolved, in SQL's three-valued logic.
package indirect enum Filter: Sendable {
  case constant(Bool)
  case not(Filter)
  /// False or unknown.
  case notTrue(Filter)
  case and([Filter])
  case or([Filter])
  case isNull(Operand)
  case compare(Operand, Comparison.Operator, Operand, TextOptions)
  /// The operand is in the list at this argument.
  case inList(Operand, argument: Int, TextOptions)
  case exists(Members)

  var equalities: [QueryPlan.Equality] {
    switch self {
    case .and(let parts):
      parts.flatMap(\.equalities)
    case .compare(.path(let path), .equal, .argument(let index), []) where path.steps.count == 1:
      [QueryPlan.Equality(slot: path.steps[0].slot, argument: index)]
    default:
      []
    }
  }
}

/// Properties followed from a row: to-one relationships, then perhaps an attribute.
package struct Path: Hashable, Sendable {
  /// Which row: 0 is the fetched one, and each `Members` brings another.
  package var scope: Int
  package var steps: [PropertySchema]

  package init(scope: Int, steps: [PropertySchema]) {
    self.scope = scope
    self.steps = steps
  }
}

/// The members of a to-many relationship that pass a filter.
package struct Members: Sendable {
  package let owner: Path
  package let relationship: PropertySchema
  /// The scope that stands for each member.
  package let scope: Int
  package var filter: Filter = .constant(true)
  /// Whether the filter reads rows other than the member.
  package var isCorrelated: Bool = false
}

/// One value for each row.
package indirect enum Operand: Sendable {
  case argument(Int)
  /// One end of the list at this argument.
  case element(argument: Int, position: Int)
  case path(Path)
  case function(Term.Function, [Operand])
  /// An aggregate over a to-many. Counting members needs no operand.
  case aggregate(Term.Aggregate, Members, Operand?)
  /// An aggregate over the rows of a group.
  case groupAggregate(Term.Aggregate, Operand)
}

package enum OperandType: Sendable {
  case attribute(NSAttributeType)
  case object(EntitySchema)
  /// An argument, or the result of arithmetic.
  case unknown
}

package struct TypedOperand: Sendable {
  package let operand: Operand
  package let type: OperandType
  /// How a message names it.
  let label: String
}

package struct Ordering: Sendable {
  package let operand: Operand
  package let isAscending: Bool
  package let collation: Collation

  /// What it sorts by, if that is a plain attribute of the fetched entity.
  package var ownAttribute: PropertySchema? {
    guard case .path(let path) = operand, path.steps.count == 1, path.steps[0].kind == .attribute
    else { return nil }
    return path.steps[0]
  }
}

/// A resolved `Projection`.
package struct Selection: Sendable {
  package let columns: [TypedOperand]
  package let groups: [Operand]
  package let having: Filter?
  package let isDistinct: Bool
}
