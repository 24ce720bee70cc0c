/// Joins trees that each have their own arguments into one, numbering the arguments in reading
/// order so that equal predicates get equal shapes.
struct TreeBuilder {
  private(set) var arguments: [Value] = []
  /// The variables to replace by constants.
  var variables: [String: Value] = [:]

  init(variables: [String: Value] = [:]) {
    self.variables = variables
  }

  mutating func add(_ condition: Condition, arguments source: [Value]) -> Condition {
    switch condition {
    case .constant: return condition
    case .not(let inner): return .not(add(inner, arguments: source))
    case .and(let parts): return .and(parts.map { add($0, arguments: source) })
    case .or(let parts): return .or(parts.map { add($0, arguments: source) })
    case .block(let index): return .block(argument: append(source[index]))
    case .comparison(var comparison):
      comparison.left = add(comparison.left, arguments: source)
      comparison.right = add(comparison.right, arguments: source)
      return .comparison(comparison)
    }
  }

  mutating func add(_ term: Term, arguments source: [Value]) -> Term {
    switch term {
    case .keyPath: return term
    case .argument(let index):
      guard let expression = source[index].expression else {
        return .argument(append(source[index]))
      }
      return add(expression)
    case .variable(let name, let keys):
      return variables[name].map { .argument(append($0.following(keys).unkeyed)) } ?? term
    case .list(let members): return list(members.map { add($0, arguments: source) })
    case .function(let function, let operands):
      return .function(function, operands.map { add($0, arguments: source) })
    case .aggregate(let aggregate, let collection, let keys):
      return .aggregate(aggregate, of: add(collection, arguments: source), keys: keys)
    case .conditional(let test, let whenTrue, let whenFalse):
      return .conditional(
        add(test, arguments: source), add(whenTrue, arguments: source),
        add(whenFalse, arguments: source))
    case .union(let union, let collection, let keys):
      return .union(union, of: add(collection, arguments: source), keys: keys)
    case .method(let selector, let receiver, let operands):
      let receiver = add(receiver, arguments: source)
      return .method(selector, of: receiver, operands.map { add($0, arguments: source) })
    case .subquery(let collection, let variable, let condition):
      let collection: Term = add(collection, arguments: source)
      let shadowed: Value? = variables.removeValue(forKey: variable)
      defer { variables[variable] = shadowed }
      return .subquery(of: collection, variable: variable, where: add(condition, arguments: source))
    }
  }

  mutating func add(_ predicate: NSPredicate) -> Condition {
    add(predicate.shape.condition, arguments: predicate.arguments)
  }

  mutating func add(_ expression: NSExpression) -> Term {
    add(expression.term, arguments: expression.constants)
  }

  /// A list of the terms that were added last. Constants merge into one argument.
  mutating func list(_ members: [Term]) -> Term {
    guard members.allSatisfy(\.isArgument) else { return .list(members) }
    let values: [Value] = arguments.suffix(members.count)
    arguments.removeLast(members.count)
    return .argument(append(.list(values)))
  }

  private mutating func append(_ value: Value) -> Int {
    arguments.append(value)
    return arguments.count - 1
  }
}

extension Term {
  var isArgument: Bool {
    if case .argument = self { true } else { false }
  }
}

extension Value {
  /// The value as an operand: a dictionary that was kept whole becomes the list of its values.
  var unkeyed: Value {
    guard case .opaque = self, foundationValue is any AnyDictionary else { return self }
    return Value(foundationValue)
  }

  /// A format's argument that is an expression, and so stands for itself and not for a constant.
  var expression: NSExpression? {
    if case .opaque(let object) = self { object as? NSExpression } else { nil }
  }
}
