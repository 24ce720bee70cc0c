import Foundation

/// The expressions that only memory can evaluate. A database refuses them in a fetch.
extension NSExpression {
  /// The members of either collection, as `UNION` gives them.
  public convenience init(forUnionSet left: NSExpression, with right: NSExpression) {
    self.init(combining: left, right, by: .union)
  }

  /// The members of both collections, as `INTERSECT` gives them.
  public convenience init(forIntersectSet left: NSExpression, with right: NSExpression) {
    self.init(combining: left, right, by: .intersect)
  }

  /// The members of the first collection that the second lacks, as `MINUS` gives them.
  public convenience init(forMinusSet left: NSExpression, with right: NSExpression) {
    self.init(combining: left, right, by: .minus)
  }

  /// One of two values, as `TERNARY` chooses.
  public convenience init(
    forConditional predicate: NSPredicate, trueExpression: NSExpression,
    falseExpression: NSExpression
  ) {
    var builder = TreeBuilder()
    let term = Term.conditional(
      builder.add(predicate),
      builder.add(trueExpression), builder.add(falseExpression))
    self.init(term: term, arguments: builder.arguments)
  }

  /// A call of a method by its Objective-C name, as `FUNCTION(target, "name:", argument)` is.
  ///
  /// A migration's manager and policies answer such calls, and strings a few common ones.
  public convenience init(
    forFunction target: NSExpression, selectorName name: String, arguments: [Any]?
  ) {
    var builder = TreeBuilder()
    let receiver = builder.add(target)
    let terms = (arguments ?? []).map {
      builder.add($0 as? NSExpression ?? NSExpression(forConstantValue: $0))
    }
    self.init(term: .method(name, of: receiver, terms), arguments: builder.arguments)
  }

  /// What a closure gives for the evaluated object, and for the arguments' values as constants.
  ///
  /// Its last parameter is nil. To read a variable, make that an argument.
  public convenience init(
    block: @escaping (Any?, [NSExpression], NSMutableDictionary?) -> Any,
    arguments: [NSExpression]?
  ) {
    self.init(
      forFunction: NSExpression(forConstantValue: ExpressionBlock(body: block)),
      selectorName: ExpressionBlock.selector,
      arguments: [.expressionForEvaluatedObject()] + (arguments ?? []) as [NSExpression])
  }

  private convenience init(
    combining left: NSExpression, _ right: NSExpression, by function: Term.Function
  ) {
    var builder = TreeBuilder()
    let term = Term.function(function, [builder.add(left), builder.add(right)])
    self.init(term: term, arguments: builder.arguments)
  }
}

/// The closure of a block expression, which is called as a method is.
struct ExpressionBlock: MethodReceiver {
  static let selector: String = "block:"

  let body: (Any?, [NSExpression], NSMutableDictionary?) -> Any

  func perform(method selector: String, with arguments: [Any?]) -> Any? {
    body(arguments[0], arguments.dropFirst().map(NSExpression.init(forConstantValue:)), nil)
  }
}
