/// An object that predicates and sort descriptors can read by key.
package protocol KeyValueObject: AnyObject {
  /// What the object is compared by, so that an object equals its ID and its `Value.row`.
  var rowKey: RowKey { get }

  /// The value of one property: `object` for a to-one, a `list` of them for a to-many, and nil
  /// for an unknown key.
  func predicateValue(forKey key: String) -> Value?
}

/// A type that can spell its Swift key paths as Core Data key paths.
package protocol KeyPathNaming {
  /// The dotted name of a key path rooted in this type, or nil if it names no modelled property.
  static func name(of keyPath: AnyKeyPath) -> String?
}
