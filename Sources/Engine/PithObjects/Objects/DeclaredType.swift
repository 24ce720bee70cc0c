import Foundation
import PithPredicates

/// Gives a property's value the type that a class declares for it.
package enum DeclaredType {
  /// Nil if there is no way. A missing value becomes nil, zero or empty, as the type allows.
  package static func convert<T>(_ value: Any?, to type: T.Type) -> T? {
    if let value, let typed: T = cast(value) { return typed }
    if let optional = type as? any OptionalType.Type { return cast(optional.wrapping(value)) }
    if let raw = type as? any RawRepresentable.Type { return make(raw, from: value) as? T }
    guard let value else { return empty(type) }
    switch (type, Value(value)) {
    case (let integer as any BinaryInteger.Type, let number):
      return number.wholeNumber.map { integer.init(truncatingIfNeeded: $0) } as? T
    case (let real as any BinaryFloatingPoint.Type, let number):
      return number.number.map { real.init($0) } as? T
    case (is Decimal.Type, .decimal(let decimal)):
      return decimal as? T
    case (is NSDecimalNumber.Type, let number):
      return number.stored(as: .decimalAttributeType)?.foundationValue as? T
    case (is NSDate.Type, .date(let time)):
      return NSDate(timeIntervalSinceReferenceDate: time) as? T
    case (is NSUUID.Type, .uuid(let uuid)):
      return NSUUID(uuidString: uuid.uuidString) as? T
    default:
      return nil
    }
  }

  /// As `value as? T`, which takes several times as long, if `T` is the value's type or its optional.
  private static func cast<Known, T>(_ value: Known) -> T? {
    if T.self == Known.self { return unsafeBitCast(value, to: T.self) }
    if T.self == Known?.self { return unsafeBitCast(Known?.some(value), to: T.self) }
    return value as? T
  }

  private static func make<Raw: RawRepresentable>(_ type: Raw.Type, from value: Any?) -> Raw? {
    convert(value, to: Raw.RawValue.self).flatMap(Raw.init)
  }

  private static func empty<T>(_ type: T.Type) -> T? {
    if let integer = type as? any BinaryInteger.Type {
      return integer.init(truncatingIfNeeded: 0) as? T
    }
    if let real = type as? any BinaryFloatingPoint.Type { return real.init(0.0) as? T }
    let candidates: [Any] = [
      false, "", Data(), Date(timeIntervalSinceReferenceDate: 0), Decimal(0), NSDecimalNumber.zero,
      UUID(uuid: (0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)), URL(fileURLWithPath: "/"),
      [Any](), [AnyHashable: Any](), Set<AnyHashable>(), NSSet(), NSOrderedSet(),
    ]
    return candidates.lazy.compactMap { $0 as? T }.first
  }
}

/// `Optional`, seen without its wrapped type.
protocol OptionalType {
  static var wrappedType: Any.Type { get }
  /// Nil, or the value converted and wrapped. It is `Void` if the value cannot be converted.
  static func wrapping(_ value: Any?) -> Any
}

extension Optional: OptionalType {
  static var wrappedType: Any.Type { Wrapped.self }

  static func wrapping(_ value: Any?) -> Any {
    guard let value else { return Self.none as Any }
    if let converted = DeclaredType.convert(value, to: Wrapped.self) { return converted }
    return Wrapped.self is any RawRepresentable.Type ? Self.none as Any : ()
  }
}

/// A `Set` of managed objects, which can be made and read without casting each.
protocol ManagedObjectSet {
  init(members: [NSManagedObject])
  var members: [NSManagedObject] { get }
}

extension Set: ManagedObjectSet where Element: NSManagedObject {
  init(members: [NSManagedObject]) {
    self.init(minimumCapacity: members.count)
    members.visitEach { member in
      // Most are of that very class, which takes no cast to tell.
      let typed =
        type(of: member) == Element.self
        ? unsafeDowncast(member, to: Element.self) : member as? Element
      if let typed { insert(typed) }
    }
  }

  var members: [NSManagedObject] { map { $0 } }
}

extension Optional: ManagedObjectSet where Wrapped: ManagedObjectSet {
  init(members: [NSManagedObject]) {
    self = Wrapped(members: members)
  }

  var members: [NSManagedObject] { self?.members ?? [] }
}
