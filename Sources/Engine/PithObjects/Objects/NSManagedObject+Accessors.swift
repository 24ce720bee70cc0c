import Foundation
import PithPredicates
import PithStore

/// What generated and translated classes use in place of `@NSManaged`.
extension NSManagedObject {
  /// A property as its declared type. A key that the entity lacks traps.
  ///
  /// When the caller is optimised, the tests of `T` fold away and leave one direct call.
  @inlinable
  public final subscript<T>(managed key: StaticString) -> T {
    get {
      func known<Known>(_ value: Known) -> T { unsafeBitCast(value, to: T.self) }
      if T.self == String?.self { return known(managedText(key)) }
      if T.self == String.self { return known(managedText(key) ?? "") }
      if T.self == Int16.self { return known(Int16(truncatingIfNeeded: managedInteger(key))) }
      if T.self == Int32.self { return known(Int32(truncatingIfNeeded: managedInteger(key))) }
      if T.self == Int64.self { return known(managedInteger(key)) }
      if T.self == Int.self { return known(Int(managedInteger(key))) }
      if T.self == Bool.self { return known(managedFlag(key)) }
      if T.self == Double.self { return known(managedReal(key)) }
      if T.self == Float.self { return known(Float(managedReal(key))) }
      if T.self == Date?.self { return known(managedDate(key)) }
      if T.self == Date.self { return known(requiredDate(key)) }
      if T.self == UUID?.self { return known(managedUUID(key)) }
      if T.self == UUID.self { return known(requiredUUID(key)) }
      if T.self == Data?.self { return known(managedData(key)) }
      if T.self == NSNumber?.self { return known(managedNumber(key)) }
      if T.self == NSSet?.self { return known(managedSet(key)) }
      if let target = managedTarget(key, declaredAs: T.self) { return known(target) }
      return managedValue(key)
    }
    set {
      func known<Known>(_: Known.Type) -> Known { unsafeBitCast(newValue, to: Known.self) }
      if T.self == String?.self { return setManagedText(known(String?.self), key) }
      if T.self == String.self { return setManagedText(known(String.self), key) }
      if T.self == Int16.self { return setManagedInteger(Int64(known(Int16.self)), key) }
      if T.self == Int32.self { return setManagedInteger(Int64(known(Int32.self)), key) }
      if T.self == Int64.self { return setManagedInteger(known(Int64.self), key) }
      if T.self == Int.self { return setManagedInt(known(Int.self), key) }
      if T.self == Bool.self { return setManagedFlag(known(Bool.self), key) }
      if T.self == Double.self { return setManagedReal(known(Double.self), key) }
      if T.self == Float.self { return setManagedFloat(known(Float.self), key) }
      if T.self == Date?.self { return setManagedDate(known(Date?.self), key) }
      if T.self == Date.self { return setManagedDate(known(Date.self), key) }
      if T.self == UUID?.self { return setManagedUUID(known(UUID?.self), key) }
      if T.self == UUID.self { return setManagedUUID(known(UUID.self), key) }
      if T.self == Data?.self { return setManagedData(known(Data?.self), key) }
      if T.self == URL?.self { return setManagedAny(known(URL?.self), key) }
      if T.self == NSNumber?.self { return setManagedAny(known(NSNumber?.self), key) }
      if T.self == NSDecimalNumber?.self { return setManagedAny(known(NSDecimalNumber?.self), key) }
      if T.self == NSSet?.self { return setManagedAny(known(NSSet?.self), key) }
      setManagedValue(newValue, key)
    }
  }

  /// A property as `primitiveValue(forKey:)` and `setPrimitiveValue(_:forKey:)` treat it.
  public final subscript<T>(primitive key: StaticString) -> T {
    get { self[managed: key] }
    set { setPrimitiveValue(newValue, forKey: key.description) }
  }

  /// The same as `subscript(managed:)`, for a class that overrides `willChangeValue(forKey:)` or
  /// `didChangeValue(forKey:)`.
  public final subscript<T>(announced key: StaticString) -> T {
    get { self[managed: key] }
    set { announcingChange(of: key.description) { self[managed: key] = newValue } }
  }

  /// The same for key-value coding. Returns false for a key that the model lacks.
  public final func setAnnouncedValue(_ value: Any?, forKey key: String) -> Bool {
    guard let property = runtime.schema[key] else { return false }
    announcingChange(of: key) { setPublicValue(value, of: property) }
    return true
  }

  private final func announcingChange(of key: String, _ change: () -> Void) {
    willChangeValue(forKey: key)
    change()
    didChangeValue(forKey: key)
  }

  /// A value from key-value coding, as the type of the property that is to take it. It traps if there
  /// is no way.
  public final func declaredValue<T>(_ value: Any?, forKey key: String) -> T {
    guard let typed = DeclaredType.convert(value, to: T.self) else {
      preconditionFailure("\(Self.self).\(key) is a \(T.self), and cannot take \(value ?? "nil").")
    }
    return typed
  }

  /// Adds an object to a to-many, as `addToItems(_:)` does.
  public final func addManaged(_ object: NSManagedObject, to key: StaticString) {
    edit { $0.add(object, to: property(key)) }
  }

  /// Takes an object out of a to-many, as `removeFromItems(_:)` does.
  public final func removeManaged(_ object: NSManagedObject, from key: StaticString) {
    edit { $0.remove(object, from: property(key)) }
  }

  /// Adds each of these objects to a to-many.
  public final func addManaged(_ members: some Sequence, to key: StaticString) {
    add(Array(members), to: property(key))
  }

  /// Takes each of these objects out of a to-many.
  public final func removeManaged(_ members: some Sequence, from key: StaticString) {
    remove(Array(members), from: property(key))
  }

  final func add(_ members: [Any], to relationship: PropertySchema) {
    edit {
      for object in objects(in: members, for: relationship) { $0.add(object, to: relationship) }
    }
  }

  final func remove(_ members: [Any], from relationship: PropertySchema) {
    edit {
      for object in objects(in: members, for: relationship) {
        $0.remove(object, from: relationship)
      }
    }
  }

  private final func property(_ key: StaticString) -> PropertySchema {
    knownProperty(key) ?? runtime.property(key.description)
  }

  @inline(__always)
  private final func knownProperty(_ key: StaticString) -> PropertySchema? {
    runtime.slots[key].map { runtime.schema.properties[$0] }
  }

  @inline(__always)
  private final func slot(of key: StaticString, holding form: EntityRuntime.Form) -> Int? {
    guard let slot = runtime.slots[key], runtime.forms[slot] == form else { return nil }
    return slot
  }

  // MARK: Reading

  /// The value of a key. Nil sends the caller down the general path.
  @inline(__always)
  private final func cell(_ key: StaticString) -> Value? {
    prepareToRead()
    guard let slot = runtime.slots[key] else { return nil }
    return record[slot]
  }

  @usableFromInline final func managedText(_ key: StaticString) -> String? {
    switch cell(key) {
    case .text(let text): text
    case .null: nil
    default: managedValue(key)
    }
  }

  @usableFromInline final func managedInteger(_ key: StaticString) -> Int64 {
    switch cell(key) {
    case .integer(let whole): whole
    case .bool(let flag): flag ? 1 : 0
    default: managedValue(key)
    }
  }

  @usableFromInline final func managedFlag(_ key: StaticString) -> Bool {
    switch cell(key) {
    case .bool(let flag): flag
    case .integer(let whole): whole != 0
    case nil: managedValue(key)
    default: managedInteger(key) != 0
    }
  }

  @usableFromInline final func managedReal(_ key: StaticString) -> Double {
    if case .real(let real) = cell(key) { real } else { managedValue(key) }
  }

  @usableFromInline final func managedDate(_ key: StaticString) -> Date? {
    switch cell(key) {
    case .date(let time): Date(timeIntervalSinceReferenceDate: time)
    case .null: nil
    default: managedValue(key)
    }
  }

  @usableFromInline final func managedUUID(_ key: StaticString) -> UUID? {
    switch cell(key) {
    case .uuid(let uuid): uuid
    case .null: nil
    default: managedValue(key)
    }
  }

  @usableFromInline final func requiredDate(_ key: StaticString) -> Date {
    guard case .date(let time) = cell(key) else { return managedValue(key) }
    return Date(timeIntervalSinceReferenceDate: time)
  }

  @usableFromInline final func requiredUUID(_ key: StaticString) -> UUID {
    if case .uuid(let uuid) = cell(key) { uuid } else { managedValue(key) }
  }

  /// A transformable's slot may hold bytes too, which are not its value.
  @usableFromInline final func managedData(_ key: StaticString) -> Data? {
    guard let slot = slot(of: key, holding: .data) else { return managedValue(key) }
    prepareToRead()
    return if case .data(let data) = record[slot] { data } else { nil }
  }

  @usableFromInline final func managedNumber(_ key: StaticString) -> NSNumber? {
    guard let slot = runtime.slots[key] else { return managedValue(key) }
    prepareToRead()
    return switch (runtime.forms[slot], record[slot]) {
    case (.integer, .integer(let whole)): NSNumber(value: whole)
    case (.bool, .bool(let flag)): NSNumber(value: flag)
    case (.real, .real(let real)): NSNumber(value: real)
    case (.float, .real(let real)): NSNumber(value: Float(real))
    case (.integer, .null), (.bool, .null), (.real, .null), (.float, .null): nil
    default: managedValue(key)
    }
  }

  @usableFromInline final func managedSet(_ key: StaticString) -> NSSet? {
    prepareToRead()
    guard let relationship = knownProperty(key), relationship.kind == .toMany,
      !relationship.isOrdered
    else {
      return managedValue(key)
    }
    return unsafeDowncast(
      loadedMembership(relationship).collection(isOrdered: false), to: NSSet.self)
  }

  /// A to-one's value, if it is declared as just its class, optional or not, and so needs no cast.
  @usableFromInline final func managedTarget(_ key: StaticString, declaredAs type: Any.Type)
    -> NSManagedObject??
  {
    guard let relationship = knownProperty(key), relationship.kind == .toOne else { return nil }
    prepareToRead()
    guard let target = relatedObject(relationship) else {
      let destination = EntityRuntime.of(relationship.destination.description)
      return destination.isOptionalOfOwnClass(type) ? .some(nil) : nil
    }
    let actual = Swift.type(of: target)
    let fits =
      target.runtime.isOptionalOfOwnClass(type) ? actual == target.runtime.ownClass : actual == type
    return fits ? .some(target) : nil
  }

  @usableFromInline final func managedValue<T>(_ key: StaticString) -> T {
    if runtime === KeyPathProbe.runtime { return KeyPathProbe.record(key.description, on: self) }
    if let typed: T = managedCase(key) { return typed }
    let property: PropertySchema = property(key)
    if property.kind == .toMany, let typed: T = declaredCollection(of: property) { return typed }
    let value: Any? = publicValue(of: property)
    if let typed = DeclaredType.convert(value, to: T.self) { return typed }
    if property.attributeType == .transformableAttributeType,
      let blank = DeclaredType.convert(nil, to: T.self)
    {
      ownContext?.access.noteFailure(
        NSError.coreData(
          NSManagedObjectValidationError,
          "\(property.path) of \(objectID) cannot be read as \(T.self)."))
      return blank
    }
    preconditionFailure(
      "\(property.path) holds \(value ?? "nil"), but is declared as \(T.self). "
        + "Declare it with the model's type, as an optional if it can be nil.")
  }

  /// A to-many as a `Set`, or as a live mutable set, if it is declared so.
  private final func declaredCollection<T>(of relationship: PropertySchema) -> T? {
    if let set = T.self as? any ManagedObjectSet.Type {
      return set.init(members: members(relationship)) as? T
    }
    if T.self == NSMutableSet.self || T.self == NSMutableSet?.self {
      return mutableSetValue(forKey: relationship.name) as? T
    }
    if T.self == NSMutableOrderedSet.self || T.self == NSMutableOrderedSet?.self {
      return mutableOrderedSetValue(forKey: relationship.name) as? T
    }
    return nil
  }

  // MARK: Writing

  @inline(__always)
  private final func set(_ value: consuming Value, as form: EntityRuntime.Form, _ key: StaticString)
  {
    guard let slot = slot(of: key, holding: form) else {
      return setPublicValue(value.foundationValue, of: property(key))
    }
    edit(setting: value, at: slot)
  }

  @usableFromInline final func setManagedText(_ text: consuming String?, _ key: StaticString) {
    guard let text = consume text else { return set(.null, as: .text, key) }
    set(.text(text), as: .text, key)
  }

  @usableFromInline final func setManagedInteger(_ whole: Int64, _ key: StaticString) {
    set(.integer(whole), as: .integer, key)
  }

  @usableFromInline final func setManagedFlag(_ flag: Bool, _ key: StaticString) {
    set(.bool(flag), as: .bool, key)
  }

  /// SQLite stores NaN as NULL, so memory does too.
  @usableFromInline final func setManagedReal(_ real: Double, _ key: StaticString) {
    set(real.isNaN ? .null : .real(real), as: .real, key)
  }

  // A transformer is given these two as they are, and not as an `NSNumber`.

  @usableFromInline final func setManagedInt(_ whole: Int, _ key: StaticString) {
    guard let slot = slot(of: key, holding: .integer) else { return setManagedValue(whole, key) }
    edit(setting: .integer(Int64(whole)), at: slot)
  }

  @usableFromInline final func setManagedFloat(_ real: Float, _ key: StaticString) {
    guard let slot = slot(of: key, holding: .float) else { return setManagedValue(real, key) }
    edit(setting: real.isNaN ? .null : .real(Double(real)), at: slot)
  }

  @usableFromInline final func setManagedDate(_ date: Date?, _ key: StaticString) {
    set(date.map { .date($0.timeIntervalSinceReferenceDate) } ?? .null, as: .date, key)
  }

  @usableFromInline final func setManagedUUID(_ uuid: UUID?, _ key: StaticString) {
    set(uuid.map(Value.uuid) ?? .null, as: .uuid, key)
  }

  @usableFromInline final func setManagedData(_ data: Data?, _ key: StaticString) {
    set(data.map(Value.data) ?? .null, as: .data, key)
  }

  /// Takes an optional as it is. A generic `T` would be wrapped, and take a cast to unwrap.
  @usableFromInline final func setManagedAny(_ value: Any?, _ key: StaticString) {
    setPublicValue(value, of: property(key))
  }

  @usableFromInline final func setManagedValue<T>(_ value: T, _ key: StaticString) {
    let property: PropertySchema = property(key)
    let isToOne = property.kind == .toOne
    if isToOne, EntityRuntime.of(property.destination.description).isOptionalOfOwnClass(T.self) {
      edit { $0.setTarget(unsafeBitCast(value, to: NSManagedObject?.self), of: property) }
    } else if isToOne, let object = value as? NSManagedObject {
      edit { $0.setTarget(object, of: property) }
    } else if property.kind == .toMany, let set = value as? any ManagedObjectSet {
      edit { $0.setMembers(set.members, of: property) }
    } else if !setManagedCase(value, key) {
      setPublicValue(value, of: property)
    }
  }
}
