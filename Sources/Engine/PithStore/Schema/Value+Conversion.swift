import Foundation
import PithModel
import PithPredicates

extension Value {
  /// The value in the one form that an attribute of this type holds, or nil if it has none.
  package func stored(as type: NSAttributeType) -> Value? {
    if isNull { return self }
    switch (type, self) {
    case (.stringAttributeType, .text), (.URIAttributeType, .text), (.UUIDAttributeType, .uuid),
      (.binaryDataAttributeType, .data), (.dateAttributeType, .date),
      (.decimalAttributeType, .decimal):
      return self
    case (.integer16AttributeType, _), (.integer32AttributeType, _), (.integer64AttributeType, _):
      return wholeNumber.map(Value.integer)
    case (.transformableAttributeType, .opaque(let bytes as TransformedBytes)):
      return .data(bytes.data)
    case (.booleanAttributeType, _):
      return number.map { .bool($0 != 0) }
    case (.doubleAttributeType, _):
      return number.map(Value.real)
    case (.floatAttributeType, _):
      return number.map { .real(Double(Float($0))) }
    case (.dateAttributeType, _):
      return number.map(Value.date)
    case (.decimalAttributeType, .integer(let whole)):
      return .decimal(Decimal(whole))
    case (.decimalAttributeType, _):
      return number.flatMap { DecimalDigits($0)?.decimal }.map(Value.decimal)
    default:
      return nil
    }
  }

  /// A constant as it is compared with an attribute of this type, or nil if it cannot be.
  func comparable(with type: NSAttributeType) -> Value? {
    switch (type, self) {
    case (.stringAttributeType, .text): self
    case (.stringAttributeType, .integer(let whole)): .text(String(whole))
    case (.stringAttributeType, .uuid(let uuid)): .text(uuid.uuidString)
    case (.UUIDAttributeType, .text(let text)): UUID(uuidString: text).map(Value.uuid)
    case (_, .text(let text)) where type.isNumeric:
      (Int64(text).map(Value.integer) ?? Double(text).map(Value.real))?.comparable(with: type)
    case (.floatAttributeType, _), (.doubleAttributeType, _), (.decimalAttributeType, _):
      stored(as: type)
    case (_, _) where type.isNumeric: number == nil && !isNull ? nil : self
    default: stored(as: type)
    }
  }

  /// A number or a date as a double.
  package var number: Double? {
    switch self {
    case .bool(let flag): flag ? 1 : 0
    case .integer(let whole): Double(whole)
    case .real(let real), .date(let real): real
    case .decimal(let decimal): DecimalDigits(decimal).double
    default: nil
    }
  }

  /// A number without its fraction, if it fits.
  package var wholeNumber: Int64? {
    if case .integer(let whole) = self { return whole }
    return number.flatMap { Int64(exactly: $0.rounded(.towardZero)) }
  }

  /// A short form for messages.
  package var summary: String {
    switch self {
    case .null: "nil"
    case .bool(let flag): String(flag)
    case .text(let text): text.count > 60 ? "'\(text.prefix(60))…'" : "'\(text)'"
    case .data(let data): "\(data.count) bytes"
    case .row(let key): "row \(key.id)"
    case .object(let object): "row \(object.rowKey.id)"
    case .opaque: "a transformed value"
    case .list(let values): "a list of \(values.count)"
    default: foundationValue.map { String(describing: $0) } ?? "nil"
    }
  }
}

extension NSAttributeType {
  package var isNumeric: Bool {
    switch self {
    case .booleanAttributeType, .decimalAttributeType, .doubleAttributeType, .floatAttributeType:
      true
    default: integerRange != nil
    }
  }

  var isText: Bool { self == .stringAttributeType || self == .URIAttributeType }

  /// The values that an integer type can hold.
  package var integerRange: ClosedRange<Int64>? {
    switch self {
    case .integer16AttributeType: Int64(Int16.min)...Int64(Int16.max)
    case .integer32AttributeType: Int64(Int32.min)...Int64(Int32.max)
    case .integer64AttributeType: Int64.min...Int64.max
    default: nil
    }
  }
}
