import Foundation

/// Writes a tree as a format that parses back to an equal tree, unless it holds objects.
struct FormatPrinter {
  let arguments: [Value]
  /// Whether Booleans and decimals are told from other numbers, which Apple's formats do not do.
  var keepsTypes: Bool = false

  func text(of condition: Condition) -> String {
    switch condition {
    case .constant(let result): return result ? "TRUEPREDICATE" : "FALSEPREDICATE"
    case .not(let inner): return "NOT " + operand(inner)
    case .and(let parts): return parts.map(operand).joined(separator: " AND ")
    case .or(let parts): return parts.map(operand).joined(separator: " OR ")
    case .block: return "BLOCKPREDICATE"
    case .comparison(let comparison):
      let quantifier: String = [.any: "ANY ", .all: "ALL "][comparison.quantifier] ?? ""
      let letters: String = String(
        TextOptions.letters.filter { comparison.options.contains($0.value) }.map(\.key))
      let test: String = comparison.operator.spelling + (letters.isEmpty ? "" : "[\(letters)]")
      return "\(quantifier)\(text(of: comparison.left)) \(test) \(text(of: comparison.right))"
    }
  }

  func text(of term: Term) -> String {
    switch term {
    case .argument(let index): return text(of: arguments[index])
    case .keyPath(let keys):
      guard let first: String = keys.first else { return "SELF" }
      return (Keywords.all.contains(first.uppercased()) ? "#" : "") + keys.joined(separator: ".")
    case .variable(let name, let keys): return (["$" + name] + keys).joined(separator: ".")
    case .list(let members): return "{\(members.map(text).joined(separator: ", "))}"
    case .function(let function, let operands):
      guard let symbol: String = Self.symbol(of: function) else {
        return "\(function.selectorName)(\(operands.map(text).joined(separator: ", ")))"
      }
      return operands.map(operand).joined(separator: " \(symbol) ")
    case .aggregate(let aggregate, let collection, let keys):
      if collection.isArgument || collection.following(operator: "count") == nil, keys.isEmpty {
        return "\(aggregate.selectorName)(\(text(of: collection)))"
      }
      return ([operand(collection), "@" + aggregate.operatorName] + keys).joined(separator: ".")
    case .conditional(let test, let whenTrue, let whenFalse):
      return "TERNARY(\(text(of: test)), \(text(of: whenTrue)), \(text(of: whenFalse)))"
    case .union(let union, let collection, let keys):
      return ([operand(collection), "@\(union)"] + keys).joined(separator: ".")
    case .method(Term.fetchSelector, let context, let operands) where operands.count == 2:
      return "FETCH(\([operands[0], context, operands[1]].map(text).joined(separator: ", ")))"
    case .method(let selector, let receiver, let operands):
      let parts = [text(of: receiver), Self.quoted(selector)] + operands.map(text)
      return "FUNCTION(\(parts.joined(separator: ", ")))"
    case .subquery(let collection, let variable, let condition):
      return "SUBQUERY(\(text(of: collection)), $\(variable), \(text(of: condition)))"
    }
  }

  private func text(of value: Value) -> String {
    switch value {
    case .null: "nil"
    case .bool(let flag) where keepsTypes: flag ? "YES" : "NO"
    case .bool(let flag): flag ? "1" : "0"
    case .integer(let number): String(number)
    case .real(let number): number.isFinite ? String(number) : number < 0 ? "-1e999" : "1e999"
    case .decimal(let number) where keepsTypes: #"CAST("\#(number)", "NSDecimalNumber")"#
    case .decimal(let number): number.description
    case .text(let text): Self.quoted(text)
    case .data(let data): #"CAST("\#(data.base64EncodedString())", "NSData")"#
    case .uuid(let uuid): #"CAST("\#(uuid)", "NSUUID")"#
    case .date(let seconds): #"CAST(\#(text(of: .real(seconds))), "NSDate")"#
    case .list(let members): "{\(members.map(text).joined(separator: ", "))}"
    case .row, .object, .opaque: String(describing: value.foundationValue ?? "")
    }
  }

  private func operand(_ condition: Condition) -> String {
    switch condition {
    case .and, .or: "(\(text(of: condition)))"
    default: text(of: condition)
    }
  }

  private func operand(_ term: Term) -> String {
    guard case .function(let function, _) = term, Self.symbol(of: function) != nil else {
      return text(of: term)
    }
    return "(\(text(of: term)))"
  }

  private static func symbol(of function: Term.Function) -> String? {
    Term.Function.infixLevels.joined().first { $0.value == function }?.key
  }

  private static func quoted(_ text: String) -> String {
    let escapes: [Unicode.Scalar: String] = [
      "\\": #"\\"#, "\"": #"\""#, "\n": #"\n"#, "\r": #"\r"#,
    ]
    return "\"" + text.unicodeScalars.map { escapes[$0] ?? String($0) }.joined() + "\""
  }
}
