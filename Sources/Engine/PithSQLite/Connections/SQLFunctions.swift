import CSQLite
import Foundation
import PithPredicates
import PithSQL
import PithStore

/// The functions and collations that let SQL use the very code that memory uses.
///
/// Only queries name them. The schema never does, so any SQLite program can read the file.
enum SQLFunctions {
  private typealias Arguments = UnsafeMutablePointer<OpaquePointer?>?
  private typealias Body = @convention(c) (OpaquePointer?, Int32, Arguments) -> Void

  private final class CompiledPattern {
    let pattern: TextPattern

    init(_ pattern: TextPattern) {
      self.pattern = pattern
    }
  }

  private static let functions: [Term.Function] = Term.Function.allCases
  private static let collations: [Collation] = Array(Collation.allCases)

  // MARK: SQL

  static func fold(_ text: String, _ options: TextOptions) -> String {
    options.isEmpty ? text : "pith_fold(\(text), \(options.rawValue))"
  }

  static func match(
    _ text: String, _ operator: Comparison.Operator, _ pattern: String, _ options: TextOptions
  ) -> String {
    let code: Int = Comparison.Operator.patternOperators.firstIndex(of: `operator`) ?? 0
    return "pith_match(\(text), \(pattern), \(code), \(options.rawValue))"
  }

  static func call(_ function: Term.Function, _ arguments: [String]) -> String {
    let code: String = String(functions.firstIndex(of: function) ?? -1)
    // With the code last, a chain such as `a + 1 + 1` takes less of the parser's stack.
    return "pith_apply(\((arguments + [code]).joined(separator: ", ")))"
  }

  /// What to sort by. Folding is done once for each row, and not for each comparison.
  static func collate(_ text: String, _ collation: Collation) -> String {
    collation.collator == nil ? fold(text, collation.folding) : "\(text) COLLATE pith_\(collation)"
  }

  // MARK: Registration

  static func register(on handle: OpaquePointer) {
    func add(_ name: String, _ body: Body) {
      let flags: Int32 = SQLITE_UTF8 | SQLITE_DETERMINISTIC
      sqlite3_create_function_v2(handle, name, -1, flags, nil, body, nil, nil, nil)
    }
    add("pith_fold") { SQLFunctions.runFold($0, UnsafeBufferPointer(start: $2, count: Int($1))) }
    add("pith_match") { SQLFunctions.runMatch($0, UnsafeBufferPointer(start: $2, count: Int($1))) }
    add("pith_apply") { SQLFunctions.runApply($0, UnsafeBufferPointer(start: $2, count: Int($1))) }
    sqlite3_create_function_v2(
      handle, "pith_sum", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nil, nil,
      { Sum.of($0)?.pointee.add($2?[0]) }, { (Sum.of($0)?.pointee.total ?? .null).give(to: $0) },
      nil)
    // Apple's triggers for derived attributes call these to tell its framework what they changed.
    add("NSCoreDataDATriggerUpdatedAffectedObjectValue") { _, _, _ in }
    add("NSCoreDataDATriggerInsertUpdatedAffectedObjectValue") { _, _, _ in }

    for (index, collation) in collations.enumerated() where collation.collator != nil {
      sqlite3_create_collation_v2(
        handle, "pith_\(collation)", SQLITE_UTF8, UnsafeMutableRawPointer(bitPattern: index),
        { index, firstCount, first, secondCount, second in
          let order = SQLFunctions.collations[Int(bitPattern: index)].collator?.compare(
            utf8: UnsafeRawBufferPointer(start: first, count: Int(firstCount)),
            UnsafeRawBufferPointer(start: second, count: Int(secondCount)))
          return Int32(order?.rawValue ?? 0)
        }, nil)
    }
  }

  private static func runFold(
    _ context: OpaquePointer?, _ inputs: UnsafeBufferPointer<OpaquePointer?>
  ) {
    guard inputs.count == 2 else { return }
    guard sqlite3_value_type(inputs[0]) == SQLITE_TEXT else {
      return sqlite3_result_value(context, inputs[0])
    }
    let options: TextOptions = TextOptions(rawValue: Int(sqlite3_value_int(inputs[1])))
    Value.text(options.fold(String(sql: inputs[0]))).give(to: context)
  }

  private static func runMatch(
    _ context: OpaquePointer?, _ inputs: UnsafeBufferPointer<OpaquePointer?>
  ) {
    guard inputs.count == 4, !inputs.contains(where: { sqlite3_value_type($0) == SQLITE_NULL }),
      let `operator` = element(of: Comparison.Operator.patternOperators, at: inputs[2])
    else { return }
    let text: String = String(sql: inputs[0])
    do {
      if let kept = sqlite3_get_auxdata(context, 1) {
        let compiled: CompiledPattern = Unmanaged.fromOpaque(kept).takeUnretainedValue()
        return Value.bool(try compiled.pattern.matches(text)).give(to: context)
      }
      let options: TextOptions = TextOptions(rawValue: Int(sqlite3_value_int(inputs[3])))
      let pattern: TextPattern = try TextPattern(
        `operator`, pattern: String(sql: inputs[1]), options: options)
      Value.bool(try pattern.matches(text)).give(to: context)
      let compiled: Unmanaged<CompiledPattern> = .passRetained(CompiledPattern(pattern))
      sqlite3_set_auxdata(context, 1, compiled.toOpaque(), releaseObject)
    } catch {
      sqlite3_result_error(context, error.localizedDescription, -1)
    }
  }

  private static func runApply(
    _ context: OpaquePointer?, _ inputs: UnsafeBufferPointer<OpaquePointer?>
  ) {
    guard let code = inputs.last, let function = element(of: functions, at: code) else { return }
    function.apply(to: inputs.dropLast().map(Value.init(sql:))).give(to: context)
  }

  private static func element<Element>(of list: [Element], at code: OpaquePointer?) -> Element? {
    let index: Int = Int(sqlite3_value_int(code))
    return list.indices.contains(index) ? list[index] : nil
  }
}

/// A running sum that becomes real when it overflows, as in memory. SQLite's own would fail.
private struct Sum {
  private var whole: Int64
  private var real: Double
  private var isReal: Bool

  /// SQLite keeps one for each group, and starts it with zeros.
  static func of(_ context: OpaquePointer?) -> UnsafeMutablePointer<Sum>? {
    sqlite3_aggregate_context(context, Int32(MemoryLayout<Sum>.stride))?
      .assumingMemoryBound(to: Sum.self)
  }

  var total: Value { isReal ? .real(real) : .integer(whole) }

  mutating func add(_ value: OpaquePointer?) {
    let type = sqlite3_value_type(value)
    guard type != SQLITE_NULL else { return }
    if !isReal, type == SQLITE_INTEGER,
      case (let sum, false) = whole.addingReportingOverflow(sqlite3_value_int64(value))
    {
      whole = sum
    } else {
      real = (isReal ? real : Double(whole)) + sqlite3_value_double(value)
      isReal = true
    }
  }
}
