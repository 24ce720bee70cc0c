import Foundation

extension Value {
  private static let booleanClass: NSNumber.Type = type(of: NSNumber(value: true))

  /// Converts a Swift or Foundation value. Collections become lists, and NaN becomes null.
  package init(_ any: Any?) {
    guard let any: Any = any else {
      self = .null
      return
    }
    self = Value.common(any) ?? Value.uncommon(any, keepingKeys: false)
  }

  /// Converts something that keys will be read from, so dictionaries stay whole.
  package init(subject: Any?) {
    guard let any: Any = subject else {
      self = .null
      return
    }
    self = Value.common(any) ?? Value.uncommon(any, keepingKeys: true)
  }

  /// The value as key-value coding presents it, with numbers and Booleans as `NSNumber`.
  package var foundationValue: Any? {
    switch self {
    case .null: nil
    case .bool(let flag): NSNumber(value: flag)
    case .integer(let number): NSNumber(value: number)
    case .real(let number): NSNumber(value: number)
    case .decimal(let number): NSDecimalNumber(decimal: number)
    case .text(let text): text
    case .data(let data): data
    case .uuid(let uuid): uuid
    case .date(let seconds): Date(timeIntervalSinceReferenceDate: seconds)
    case .row(let key): key
    case .list(let members): members.map { $0.foundationValue ?? NSNull() }
    case .object(let object): object
    case .opaque(let object): (object as? Boxed)?.contents ?? object
    }
  }

  /// A real number, or null for NaN, which is how SQLite stores it.
  static func number(_ real: Double) -> Value {
    real.isNaN ? .null : .real(real)
  }

  /// The everyday types, told apart without a dynamic cast.
  private static func common<Known>(_ value: Known) -> Value? {
    func known<Wanted>(_ wanted: Wanted.Type) -> Wanted { unsafeBitCast(value, to: wanted) }
    func read<Wanted>(_ wanted: Wanted.Type) -> Wanted? {
      Known.self == wanted ? known(wanted) : nil
    }
    if let text: String = read(String.self) { return .text(text) }
    if let number: Int = read(Int.self) { return .integer(Int64(number)) }
    if let flag: Bool = read(Bool.self) { return .bool(flag) }
    if let uuid: UUID = read(UUID.self) { return .uuid(uuid) }
    if let number: Int64 = read(Int64.self) { return .integer(number) }
    if let number: Int32 = read(Int32.self) { return .integer(Int64(number)) }
    if let number: Int16 = read(Int16.self) { return .integer(Int64(number)) }
    if let real: Double = read(Double.self) { return number(real) }
    if let date: Date = read(Date.self) { return .date(date.timeIntervalSinceReferenceDate) }
    if let data: Data = read(Data.self) { return .data(data) }
    if let real = read(Float.self) { return number(Double(real)) }
    if let number = read(Decimal.self) { return decimalOrNull(number) }
    // Each cast to a class would make an `NSURL` of it, which takes over ten microseconds.
    if let url = read(URL.self) { return .text(url.absoluteString) }
    if Known.self is NSObject.Type, let found = scalar(object: known(NSObject.self)) {
      return found
    }
    if Known.self is AnyClass, let object = value as? any KeyValueObject { return .object(object) }
    // The members of an untyped collection come wrapped once more.
    if let wrapped = read(Any.self) { return common(wrapped) }
    return read(Value.self)
  }

  /// A cast from one class to another is quick, unlike one from `Any`.
  private static func scalar(object: NSObject) -> Value? {
    switch object {
    case let number as NSDecimalNumber: decimalOrNull(number.decimalValue)
    case let number as NSNumber: unboxed(number)
    case let text as NSString: .text(text.description)
    case let date as NSDate: .date(date.timeIntervalSinceReferenceDate)
    case let uuid as NSUUID: .uuid(uuid as UUID)
    case is NSNull: .null
    default: nil
    }
  }

  private static func uncommon(_ any: Any, keepingKeys: Bool) -> Value {
    let convert: (Any?) -> Value = { keepingKeys ? Value(subject: $0) : Value($0) }
    if let optional = any as? any AnyOptional { return convert(optional.wrapped) }
    // A cast to a class would first bridge each of a list's members.
    if let list = any as? any AnyList { return .list(members(of: list, convert)) }
    if let object = any as? any KeyValueObject { return .object(object) }
    if type(of: any) == AnyHashable.self, let hashable = any as? AnyHashable {
      return convert(hashable.base)
    }
    if let scalar: Value = scalar(any) { return scalar }
    if let raw = any as? any RawRepresentable { return convert(raw.rawValue) }
    if let dictionary = any as? any AnyDictionary {
      return keepingKeys ? .opaque(Boxed(any)) : .list(dictionary.allMembers.map(convert))
    }
    if let sequence = any as? any Sequence { return .list(members(of: sequence, convert)) }
    if let range = any as? any AnyRange { return .list(range.inclusiveBounds) }
    return .opaque(type(of: any) is AnyClass ? any as AnyObject : Boxed(any))
  }

  private static func scalar(_ any: Any) -> Value? {
    switch any {
    case is NSNull: .null
    case let integer as any BinaryInteger:
      Int64(exactly: integer).map(Value.integer) ?? .real(Double(integer))
    case let real as any BinaryFloatingPoint: number(Double(real))
    case let text as any StringProtocol: .text(String(text))
    case let text as NSString: .text(text.description)
    case let number as NSDecimalNumber: decimalOrNull(number.decimalValue)
    case let number as NSNumber: unboxed(number)
    case let number as Decimal: decimalOrNull(number)
    case let character as Character: .text(String(character))
    case let url as URL: .text(url.absoluteString)
    case let date as Date: .date(date.timeIntervalSinceReferenceDate)
    case let uuid as UUID: .uuid(uuid)
    case let data as Data: .data(data)
    default: nil
    }
  }

  private static func decimalOrNull(_ number: Decimal) -> Value {
    number.isNaN ? .null : .decimal(number)
  }

  private static func unboxed(_ boxed: NSNumber) -> Value {
    if type(of: boxed) == booleanClass { return .bool(boxed.boolValue) }
    return switch Unicode.Scalar(UInt8(truncatingIfNeeded: boxed.objCType.pointee)) {
    case "f", "d": number(boxed.doubleValue)
    case "Q": Int64(exactly: boxed).map(Value.integer) ?? number(boxed.doubleValue)
    default: .integer(boxed.int64Value)
    }
  }

  private static func members(of sequence: some Sequence, _ convert: (Any?) -> Value) -> [Value] {
    sequence.map { convert($0) }
  }
}

/// Carries a value that is not an object inside `Value.opaque`.
final class Boxed {
  let contents: Any

  init(_ contents: Any) {
    self.contents = contents
  }
}
