import Foundation
import PithModel
import PithPredicates
import PithStore

public struct NSValueTransformerName: RawRepresentable, Hashable, Sendable {
  public let rawValue: String

  public init(rawValue: String) {
    self.rawValue = rawValue
  }

  public init(_ rawValue: String) {
    self.rawValue = rawValue
  }

  public static let secureUnarchiveFromDataTransformerName: NSValueTransformerName =
    NSValueTransformerName("NSSecureUnarchiveFromData")
  /// The transformer of an attribute that names none. It takes any class with `NSCoding`.
  public static let keyedUnarchiveFromDataTransformerName: NSValueTransformerName =
    NSValueTransformerName("NSKeyedUnarchiveFromData")

  /// Nil unless it is the name of one of Foundation's.
  fileprivate var builtInTransformer: ValueTransformer? {
    if rawValue.hasPrefix("NSSecureUnarchiveFromData") {
      return NSSecureUnarchiveFromDataTransformer()
    }
    return rawValue.isEmpty || rawValue.hasPrefix("NSKeyedUnarchiveFromData")
      ? KeyedArchiveTransformer() : nil
  }
}

/// Turns a transformable attribute's value into `Data` and back. Linux's Foundation lacks it.
///
/// A registered transformer is called from every context's queue.
open class ValueTransformer: NSObject {
  private static let registry: Locked<[NSValueTransformerName: ValueTransformer]> = Locked([:])

  public override init() {}

  public static func setValueTransformer(
    _ transformer: ValueTransformer?, forName name: NSValueTransformerName
  ) {
    registry.withLock { $0[name] = transformer }
  }

  public static func valueTransformerNames() -> [NSValueTransformerName] {
    registry.withLock { Array($0.keys) }
  }

  open class func transformedValueClass() -> AnyClass { NSData.self }
  open class func allowsReverseTransformation() -> Bool { true }

  /// The data to store for a value.
  open func transformedValue(_ value: Any?) -> Any? { value }

  /// The value for stored data.
  open func reverseTransformedValue(_ value: Any?) -> Any? { transformedValue(value) }

  /// An instance, for a model that names the class and not a registered transformer.
  ///
  /// Linux cannot call `init()` on a class that it finds by name. Translated source gets an override.
  open class func makeUnregistered() -> ValueTransformer? { nil }

  /// The transformer that is registered under a name, or else one of the class with that name.
  static func named(_ name: NSValueTransformerName) -> ValueTransformer? {
    if let registered = registry.withLock({ $0[name] }) { return registered }
    if let builtIn = name.builtInTransformer { return builtIn }
    guard
      let named = ModelRegistry.managedObjectClass(named: name.rawValue) as? ValueTransformer.Type,
      let made = named.makeUnregistered(), type(of: made) == named
    else { return nil }
    setValueTransformer(made, forName: name)
    return made
  }

  static func transformer(for property: PropertySchema) -> ValueTransformer? {
    named(NSValueTransformerName(property.attribute?.valueTransformerName ?? ""))
  }

  /// Whether the forward direction is from data, as in Foundation's own transformers.
  var readsForward: Bool { false }

  package final func data(from value: Any) -> Data? {
    (readsForward ? reverseTransformedValue(value) : transformedValue(value)) as? Data
  }

  package final func value(from data: Data) -> Any? {
    readsForward ? transformedValue(data) : reverseTransformedValue(data)
  }
}
