import Foundation

/// A key path, a constant or a calculation. It is immutable, so threads may share it.
open class NSExpression: NSObject, NSCopying, @unchecked Sendable {
  package let term: Term
  /// The constants that the term refers to by index.
  package let constants: [Value]

  package init(term: Term, arguments: [Value]) {
    self.term = term
    constants = arguments
  }

  package convenience init(parsing format: String, parameters: [Any?] = []) throws {
    var parser: FormatParser = FormatParser(
      format, tokens: try FormatScanner.tokens(of: format), parameters: parameters)
    let term: Term = try parser.wholeTerm()
    self.init(term: term, arguments: parser.sources.map { $0.value(from: parameters) })
  }

  /// Parses a format that is part of the program. A fault in it traps.
  public convenience init(format: String, _ arguments: Any?...) {
    self.init(format: format, argumentArray: arguments.map { $0 ?? NSNull() })
  }

  /// Parses a format that is part of the program, with its arguments in an array.
  public convenience init(format: String, argumentArray arguments: [Any]) {
    do {
      try self.init(parsing: format, parameters: arguments)
    } catch {
      fatalError("\(error)\nCorrect the expression's format.")
    }
  }

  /// The value at a dotted key path, which may hold a collection operator such as `@count`.
  public convenience init(forKeyPath keyPath: String) {
    // A malformed path stays one key, which a fetch then reports as unknown.
    let term = Term(variablePath: keyPath) ?? Term(keyPath: keyPath) ?? .keyPath([keyPath])
    self.init(term: term, arguments: [])
  }

  /// The value of a managed object's property.
  public convenience init<Root, Property>(forKeyPath keyPath: KeyPath<Root, Property>) {
    self.init(forKeyPath: keyPath.requiredName)
  }

  public convenience init(forConstantValue value: Any?) {
    self.init(term: .argument(0), arguments: [Value(value)])
  }

  public convenience init(forVariable name: String) {
    self.init(term: .variable(name, []), arguments: [])
  }

  /// A list of expressions.
  public convenience init(forAggregate members: [NSExpression]) {
    var builder: TreeBuilder = TreeBuilder()
    let terms: [Term] = members.map { builder.add($0) }
    let list: Term = builder.list(terms)
    self.init(term: list, arguments: builder.arguments)
  }

  /// A function such as `sum:` or `add:to:`. An unknown name traps.
  public convenience init(forFunction name: String, arguments: [Any]) {
    let operands: [NSExpression] = arguments.map {
      $0 as? NSExpression ?? .init(forConstantValue: $0)
    }
    guard let call: NSExpression = NSExpression(calling: name, with: operands) else {
      let names: [String] =
        Term.Aggregate.allCases.map(\.selectorName) + Term.Function.allCases.map(\.selectorName)
      fatalError("No function \(name) takes \(operands.count) arguments. Use one of \(names).")
    }
    self.init(term: call.term, arguments: call.constants)
  }

  package convenience init?(calling name: String, with operands: [NSExpression]) {
    var builder: TreeBuilder = TreeBuilder()
    let terms: [Term] = operands.map { builder.add($0) }
    guard let call: Term = .call(name, terms) else { return nil }
    self.init(term: call, arguments: builder.arguments)
  }

  /// The members of a collection for which a predicate on `$variable` holds.
  public convenience init(
    forSubquery collection: NSExpression, usingIteratorVariable variable: String,
    predicate: NSPredicate
  ) {
    var builder: TreeBuilder = TreeBuilder()
    let subquery: Term = .subquery(
      of: builder.add(collection), variable: variable,
      where: builder.add(predicate))
    self.init(term: subquery, arguments: builder.arguments)
  }

  /// `SELF`.
  open class func expressionForEvaluatedObject() -> NSExpression {
    NSExpression(term: .keyPath([]), arguments: [])
  }

  /// The dotted key path of a key path expression. Any other expression gives its format.
  open var keyPath: String {
    if case .keyPath(let keys) = term { keys.joined(separator: ".") } else { description }
  }

  /// The value of a constant expression, and otherwise nil.
  open var constantValue: Any? {
    if case .argument(let index) = term { constants[index].foundationValue } else { nil }
  }

  /// Evaluates the expression on an object. `context` holds the values of `$variables`.
  open func expressionValue(with object: Any?, context: NSMutableDictionary?) -> Any? {
    let variables: [String: Any] = context as? [String: Any] ?? [:]
    var builder: TreeBuilder = TreeBuilder(variables: variables.mapValues { Value(subject: $0) })
    let bound = builder.add(self)
    let value = Evaluator.forProgram(arguments: builder.arguments)
      .value(of: bound, for: Value(subject: object)).foundationValue
    guard case .function(let function, _) = term, function.combinesSets else { return value }
    return (value as? [Any]).map { NSSet(array: $0) }
  }

  open func copy(with zone: NSZone? = nil) -> Any { self }

  open override var description: String { FormatPrinter(arguments: constants).text(of: term) }

  open override var hash: Int { term.hashValue }

  open override func isEqual(_ object: Any?) -> Bool {
    guard let other = object as? NSExpression else { return false }
    return term == other.term && constants == other.constants
  }
}
