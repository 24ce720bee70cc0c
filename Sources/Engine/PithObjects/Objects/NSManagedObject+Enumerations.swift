/// An attribute that is declared as an enumeration goes through the accessor of its raw type, which
/// takes far fewer casts than key-value coding.
extension NSManagedObject {
  /// Nil if `T` is no enumeration, or has no such case.
  final func managedCase<T>(_ key: StaticString) -> T? {
    func read<Raw: RawRepresentable>(_: Raw.Type) -> T? {
      unsafeBitCast(Raw(rawValue: self[managed: key]), to: T?.self)
    }
    guard let type = enumeration(T.self, at: key) else { return nil }
    return read(type)
  }

  /// Returns false if `T` is no enumeration.
  final func setManagedCase<T>(_ value: T, _ key: StaticString) -> Bool {
    func write<Raw: RawRepresentable>(_ type: Raw.Type) {
      self[managed: key] = unsafeBitCast(value, to: type).rawValue
    }
    guard let type = enumeration(T.self, at: key) else { return false }
    write(type)
    return true
  }

  /// Only numbers and texts hold raw values. A transformable holds the case itself.
  private final func enumeration(_ type: Any.Type, at key: StaticString)
    -> (any RawRepresentable.Type)?
  {
    switch runtime.slots[key].map({ runtime.forms[$0] }) {
    case .integer, .text: type as? any RawRepresentable.Type
    default: nil
    }
  }
}
