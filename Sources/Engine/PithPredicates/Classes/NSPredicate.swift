import Foundation

/// A condition that objects are fetched or filtered by. It is immutable, so threads may share it.
open class NSPredicate: NSObject, NSCopying, @unchecked Sendable {
  private static let alwaysTrue: PredicateShape = PredicateShape(.constant(true))

  private let ownShape: PredicateShape
  private let ownArguments: [Value]

  /// The structure, which a store caches its query by.
  package var shape: PredicateShape { ownShape }
  /// The constants that the shape refers to by index.
  package var arguments: [Value] { ownArguments }

  init(shape: PredicateShape = alwaysTrue, arguments: [Value]) {
    ownShape = shape
    ownArguments = arguments
  }

  package convenience init(condition: Condition, arguments: [Value]) {
    self.init(shape: PredicateShape(condition), arguments: arguments)
  }

  /// Parses a format that is part of the program. A fault in it traps.
  ///
  /// `%K` takes a key path, and `%@` or a number specifier takes a value of any type.
  public convenience init(format: String, _ arguments: Any?...) {
    self.init(trusted: format, parameters: arguments)
  }

  /// Parses a format that is part of the program, with its arguments in an array.
  public convenience init(format: String, argumentArray arguments: [Any]?) {
    self.init(trusted: format, parameters: arguments ?? [])
  }

  /// Parses a format that may be faulty, such as one that a user typed.
  ///
  /// - Throws: ``PredicateSyntaxError``, which points at the fault.
  public convenience init(parsing format: String, arguments: [Any] = []) throws {
    let parsed: ParsedFormat = try .parse(format, parameters: arguments)
    self.init(parsed, parameters: arguments)
  }

  private convenience init(_ parsed: ParsedFormat, parameters: [Any?]) {
    let arguments = parsed.arguments(from: parameters)
    guard arguments.contains(where: { $0.expression != nil }) else {
      self.init(shape: parsed.shape, arguments: arguments)
      return
    }
    var builder = TreeBuilder()
    let condition = builder.add(parsed.shape.condition, arguments: arguments)
    self.init(condition: condition, arguments: builder.arguments)
  }

  private convenience init(trusted format: String, parameters: [Any?]) {
    do {
      let parsed: ParsedFormat = try .parse(format, parameters: parameters)
      self.init(parsed, parameters: parameters)
    } catch {
      fatalError("\(error)\nCorrect the format, or use NSPredicate(parsing:), which throws.")
    }
  }

  /// A predicate that everything matches, for use as a placeholder.
  public convenience override init() {
    self.init(value: true)
  }

  /// A predicate that everything matches, or that nothing does.
  public convenience init(value: Bool) {
    self.init(condition: .constant(value), arguments: [])
  }

  /// A predicate that calls a closure. A database refuses it in a fetch.
  public convenience init(block: @escaping (Any?, [String: Any]?) -> Bool) {
    self.init(condition: .block(argument: 0), arguments: [.opaque(PredicateBlock(block))])
  }

  /// The predicate as a format, with its arguments written in.
  open var predicateFormat: String {
    FormatPrinter(arguments: arguments).text(of: shape.condition)
  }

  /// Tests a managed object, a dictionary, a plain value or the stored properties of any type.
  ///
  /// A missing key reads as nil, and nil is unequal to every other value.
  open func evaluate(with object: Any?) -> Bool {
    if let block: PredicateBlock { return block.test(object, nil) }
    return Evaluator.forProgram(arguments: arguments)
      .matches(shape.condition, Value(subject: object))
  }

  /// Tests an object with the given values for the predicate's `$variables`.
  open func evaluate(with object: Any?, substitutionVariables bindings: [String: Any]?) -> Bool {
    if let block: PredicateBlock { return block.test(object, bindings) }
    return withSubstitutionVariables(bindings ?? [:]).evaluate(with: object)
  }

  /// A copy with constants in place of these `$variables`. Other variables stay.
  open func withSubstitutionVariables(_ variables: [String: Any]) -> NSPredicate {
    var builder: TreeBuilder = TreeBuilder(variables: variables.mapValues { Value(subject: $0) })
    let condition = builder.add(self)
    return NSPredicate(condition: condition, arguments: builder.arguments)
  }

  /// Does nothing: a predicate can always be evaluated.
  open func allowEvaluation() {}

  open func copy(with zone: NSZone? = nil) -> Any { self }

  open override var description: String { predicateFormat }

  open override var hash: Int { shape.hashValue }

  open override func isEqual(_ object: Any?) -> Bool {
    guard let other = object as? NSPredicate else { return false }
    return shape == other.shape && arguments == other.arguments
  }

  /// Writes what `decodeParts(from:)` makes a predicate of this class from.
  func encodeParts(with coder: NSCoder) {
    coder.encodeFormat(holding: arguments) { $0.text(of: shape.condition) }
  }

  class func decodeParts(from coder: NSCoder) -> NSPredicate? {
    coder.decodeFormat { try NSPredicate(parsing: $0) }
  }

  private var block: PredicateBlock? {
    guard case .block(let index) = shape.condition else { return nil }
    return arguments[index].foundationValue as? PredicateBlock
  }
}
