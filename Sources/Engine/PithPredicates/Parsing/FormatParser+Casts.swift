import Foundation

extension FormatParser {
  /// `CAST(value, "Class")`. Dates are numbers already, so only a literal needs converting.
  mutating func cast(_ operands: [Term], at start: Int) throws -> Term {
    guard operands.count == 2, operands[1].isArgument,
      case .literal(.text(let name)) = sources.removeLast(), let type = CastType(rawValue: name)
    else {
      let names = CastType.allCases.map { "'\($0.rawValue)'" }.joined(separator: ", ")
      throw failure("CAST takes a value and one of \(names)", at: start)
    }
    if case .argument(let index) = operands[0], case .literal(let value) = sources[index] {
      if let converted: Value = type.converting(value) {
        sources[index] = .literal(converted)
        return operands[0]
      }
    } else if type == .date || type == .number {
      return operands[0]
    }
    throw failure("CAST to \(name) needs \(type.expectation)", at: start)
  }
}

private enum CastType: String, CaseIterable {
  case date = "NSDate"
  case number = "NSNumber"
  case decimal = "NSDecimalNumber"
  case uuid = "NSUUID"
  case data = "NSData"

  var expectation: String {
    switch self {
    case .date: "a real date such as '2024-01-31' or '2024-01-31T09:30:00Z'"
    case .number: "a number"
    case .decimal: "digits in quotes, such as '19.99'"
    case .uuid: "a UUID in quotes"
    case .data: "Base64 in quotes"
    }
  }

  func converting(_ value: Value) -> Value? {
    switch (self, value) {
    case (.date, .text(let text)): Self.date(from: text).map { Value($0) }
    case (.date, _): Number(value).map { .date($0.double) }
    case (.number, _): value.kind == .number ? value : nil
    case (.decimal, .text(let text)) where text.wholeMatch(of: /-?[0-9]+(\.[0-9]+)?/) != nil:
      Decimal(string: text).map(Value.decimal)
    case (.uuid, .text(let text)): UUID(uuidString: text).map(Value.uuid)
    case (.data, .text(let text)): Data(base64Encoded: text).map(Value.data)
    default: nil
    }
  }

  /// Foundation alone would take 31 February for a day in March, and ignore text after the zone.
  private static func date(from text: String) -> Date? {
    let midnight: String = text.prefix(10) + "T00:00:00Z"
    guard let day: Date = try? Date(midnight, strategy: .iso8601), day.ISO8601Format() == midnight
    else { return nil }
    return text.count == 10 ? day : text.wholeMatch(of: Date.ISO8601FormatStyle())?.output
  }
}
