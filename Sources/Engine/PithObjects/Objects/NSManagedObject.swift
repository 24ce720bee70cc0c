import Foundation
@_spi(Generated) import PithModel
import PithPredicates
import PithStore

/// One record, as a context sees it.
///
/// Use an object only on its context's queue. `objectID`, `entity`, `managedObjectContext`,
/// hashing and equality may be used anywhere, and never fire a fault.
open class NSManagedObject: NSObject, NSFetchRequestResult {
  final let runtime: EntityRuntime
  final let identity: ObjectIdentity = ObjectIdentity()
  // Checking these three would add 8% to an insert or a fetch, and none of their methods calls back
  // into the object.
  /// Here it fills the gap behind `identity`. At the end it would cost each object 16 bytes.
  @exclusivity(unchecked) final var marks: TrackingMarks = TrackingMarks()
  /// Set when the object first enters a context.
  @exclusivity(unchecked) final var handle: ContextHandle?
  @exclusivity(unchecked) private(set) final var record: Record

  /// Makes an object with the model's defaults, and inserts it if there is a context.
  public required init(entity: NSEntityDescription, insertInto context: NSManagedObjectContext?) {
    if let context {
      runtime = context.registry.model.counterpart(of: .of(entity))
    } else {
      runtime = .of(entity)
    }
    record = Record(values: runtime.defaults)
    super.init()
    context?.insert(self)
  }

  /// Inserts a new object of the entity that this class represents.
  public required convenience init(context: NSManagedObjectContext) {
    guard let entity = context.registry.model.entity(for: Self.self) else {
      preconditionFailure(
        "The context's model has no entity for \(Self.self). Set its managedObjectClassName.")
    }
    self.init(entity: entity.schema.description, insertInto: context)
  }

  /// An object outside any context. If its class has no entity, it has no properties.
  public override convenience init() {
    let entity = ModelRuntime.anyEntity(for: Self.self) ?? .blank
    self.init(entity: entity.schema.description, insertInto: nil)
  }

  deinit {
    handle.take()?.identities.remove(self)
  }

  /// The entity that this class represents, in the model most recently put to use.
  ///
  /// If no model has one, it is an entity without a name.
  open class func entity() -> NSEntityDescription {
    ModelRuntime.anyEntity(for: self)?.schema.description ?? NSEntityDescription()
  }

  @_disfavoredOverload
  open class func fetchRequest() -> NSFetchRequest<any NSFetchRequestResult> {
    NSFetchRequest(entityName: entity().name ?? "\(self)")
  }

  /// The class's name, as a model has it.
  open class func description() -> String {
    EmbeddedModule.objectiveCName(of: self) ?? String(reflecting: self)
  }

  /// The class itself.
  open class func classForCoder() -> AnyClass { self }

  /// If false, announcing a change of a key that the model lacks marks the object as changed.
  open class var contextShouldIgnoreUnmodeledPropertyChanges: Bool { true }

  // MARK: The record

  final var key: RowKey { RowKey(id: identity.id, entity: runtime.number) }
  /// Whether it is in a context, and its row is not known to be missing.
  final var isLive: Bool { identity.isAttached && !record.isMissing }
  /// The engine reads this and the record, since a mock may override the public state.
  final var ownContext: NSManagedObjectContext? { identity.isAttached ? handle?.context : nil }
  final var editor: GraphEditor { GraphEditor(object: self) }
  final var reconciler: Reconciler { Reconciler(object: self) }

  /// The one way to change the record, so that the journal misses nothing.
  @inline(__always)
  final func update(_ transition: (inout Record) -> Void) {
    willChangeRecord()
    transition(&record)
  }

  /// As `update(_:)` with `setUntracked`, without the copy that a closure would make of the value.
  @inline(__always)
  final func setSlot(_ value: consuming Value, at slot: Int) {
    willChangeRecord()
    record.setUntracked(value, at: slot)
  }

  /// Makes an object that has only just been created the fault for a row.
  @inline(__always)
  final func becomeFault(for row: consuming Row) {
    record = Record(faultFor: row)
  }

  @inline(__always)
  final func willChangeRecord() {
    guard handle?.isInAttempt.load(ordering: .relaxed) == true, let context = handle?.context else {
      return
    }
    context.journal.willChange(self, in: context.registry)
  }

  final func releaseRelationships() {
    update { $0.release(runtime.schema.relationships) }
  }

  // MARK: Identity and state

  open var entity: NSEntityDescription { runtime.schema.description }

  /// Temporary until the object is saved to a store, or given a permanent ID.
  open var objectID: NSManagedObjectID {
    NSManagedObjectID(key, of: runtime.schema, among: handle?.origin?.current ?? [])
  }

  /// Nil once the object's deletion is saved, or its context is reset or gone.
  open var managedObjectContext: NSManagedObjectContext? { ownContext }

  open var isInserted: Bool { record.willInsert }
  open var isUpdated: Bool { record.willUpdate }
  /// Whether the next save deletes the object, or its row has turned out to be gone.
  open var isDeleted: Bool { record.isDeleted }
  open var isFault: Bool { record.isFault }
  /// Zero unless it is a fault.
  open var faultingState: Int { isFault ? 1 : 0 }
  open var hasChanges: Bool { record.isPending }

  /// Whether a relationship's objects are still to be read.
  open func hasFault(forRelationshipNamed key: String) -> Bool {
    hasFault(for: runtime.property(key))
  }

  /// The IDs of the objects in a relationship of either kind.
  open func objectIDs(forRelationshipNamed key: String) -> [NSManagedObjectID] {
    checkQueue()
    return relatedObjects(runtime.property(key)).map(\.objectID)
  }

  public final override var hash: Int { Int(bitPattern: ObjectIdentifier(self)) >> 4 }

  public final override func isEqual(_ other: Any?) -> Bool {
    other as? NSManagedObject === self
  }

  open override var description: String {
    let data: String =
      record.isFault
      ? "<fault>"
      : runtime.schema.properties.filter { $0.kind == .attribute }
        .map { "\($0.name) = \(record[$0.slot].summary)" }.joined(separator: ", ")
    return "<\(type(of: self)) \(objectID.uriRepresentation()): \(data)>"
  }

  // MARK: Changes

  open var hasPersistentChangedValues: Bool { !changedProperties.isEmpty }

  /// The new values of the stored properties that have changed since the last save.
  open func changedValues() -> [String: Any] {
    dictionary(of: changedProperties, publicValue)
  }

  /// The former values of the stored properties that have changed since changes were last
  /// announced. A to-many gives its saved members.
  open func changedValuesForCurrentEvent() -> [String: Any] {
    valuesBeforeEvent
  }

  /// The values as last read or saved, for these keys or for every stored property.
  open func committedValues(forKeys keys: [String]?) -> [String: Any] {
    committedValues(of: keys?.map(runtime.property))
  }

  // MARK: Life cycle

  /// Runs once, when the object is first inserted.
  open func awakeFromInsert() {}

  /// Runs when a fault fires. What it sets is not tracked, and leaves inverses alone.
  open func awakeFromFetch() {}

  /// Runs after an undo, a rollback, a refresh or a merge policy has given the object other values.
  open func awake(fromSnapshotEvents flags: NSSnapshotEventType) {}

  /// Runs inside `delete(_:)`, while relationships are intact.
  open func prepareForDeletion() {}

  /// Runs before a save, for deleted objects too, and again if it changes the object.
  ///
  /// After a conflict it runs again, as does validation, while the store's write lock is held. So
  /// do not wait in them for another context: if that one is saving, it waits until its timeout.
  open func willSave() {}

  open func didSave() {}
  open func willTurnIntoFault() {}
  open func didTurnIntoFault() {}

  // MARK: Validation

  /// Throws if the object breaks a rule of the model. A save calls it for each new object.
  open func validateForInsert() throws {
    try validateProperties()
  }

  /// Throws if the object breaks a rule of the model. A save calls it for each changed object.
  open func validateForUpdate() throws {
    try validateProperties()
  }

  /// Throws if a relationship with the Deny rule is not empty.
  open func validateForDelete() throws {
    try validateDeletion()
  }

  /// Throws if a value would break a rule of the property, or is refused by its validator.
  open func validateValue(
    _ value: AutoreleasingUnsafeMutablePointer<AnyObject?>, forKey key: String
  )
    throws
  {
    try validate(value.pointee, as: runtime.property(key))
    try keyValidators[key]?(value)
  }

  /// The same at the end of to-one relationships. If one of those is nil, any value passes.
  open func validateValue(
    _ value: AutoreleasingUnsafeMutablePointer<AnyObject?>, forKeyPath keyPath: String
  ) throws {
    try end(of: keyPath).map { try $0.validateValue(value, forKey: $1) }
  }

  /// The class's `validate<Key>` methods by key, which a save runs after the model's rules.
  ///
  /// Linux cannot find them by name. Translated source gets an override for its `@objc` ones.
  open var keyValidators: [String: (AutoreleasingUnsafeMutablePointer<AnyObject?>) throws -> Void] {
    [:]
  }

  // MARK: Key-value coding

  /// A property's value, with numbers as `NSNumber`, and a to-many as `NSSet` or `NSOrderedSet`.
  ///
  /// Linux has no Objective-C runtime, so only `ownValue(forKey:)` leads to a subclass's accessors.
  open func value(forKey key: String) -> Any? {
    if let own = ownValue(forKey: key) { return own }
    guard let property = runtime.schema[key] else { return value(forUndefinedKey: key) }
    return publicValue(of: property)
  }

  /// Sets a property and keeps its inverse up. A value of the wrong type traps.
  open func setValue(_ value: Any?, forKey key: String) {
    guard !setOwnValue(value, forKey: key) else { return }
    guard let property = runtime.schema[key] else { return setValue(value, forUndefinedKey: key) }
    setPublicValue(value, of: property)
  }

  /// The value of a property that the class writes itself, or nil if it has none for this key.
  ///
  /// Key-value coding and predicates in memory ask here first. Translated source gets an override for
  /// its `@objc` properties.
  open func ownValue(forKey key: String) -> Any?? { nil }

  /// Sets such a property. Returns false if there is none that can be set.
  open func setOwnValue(_ value: Any?, forKey key: String) -> Bool { false }

  /// Follows dotted keys. After a to-many, `@count` gives its size and other keys an array.
  open func value(forKeyPath keyPath: String) -> Any? {
    value(following: keyPath)
  }

  /// Sets the property or the composite's element at the end of dotted keys.
  open func setValue(_ value: Any?, forKeyPath keyPath: String) {
    setValue(value, following: keyPath)
  }

  /// The values of these keys, with `NSNull` for nil.
  open func dictionaryWithValues(forKeys keys: [String]) -> [String: Any] {
    Dictionary(keys.map { ($0, value(forKey: $0) ?? NSNull()) }) { $1 }
  }

  open func primitiveValue(forKey key: String) -> Any? {
    publicValue(of: runtime.property(key))
  }

  /// Sets a value without marking the object as changed or keeping an inverse up.
  ///
  /// The value is saved along with any other change of the object.
  open func setPrimitiveValue(_ value: Any?, forKey key: String) {
    setPrimitiveValue(value, of: runtime.property(key))
  }

  /// A live view of a to-many relationship.
  open func mutableSetValue(forKey key: String) -> NSMutableSet {
    let proxy = MutableSetProxy(capacity: 0)
    proxy.target = (self, runtime.property(key))
    return proxy
  }

  /// An ordered relationship's members.
  open func mutableOrderedSetValue(forKey key: String) -> NSMutableOrderedSet {
    MutableOrderedSetProxy((self, runtime.property(key)))
  }

  /// A live view of a to-many relationship, or of an attribute that holds an array.
  open func mutableArrayValue(forKey key: String) -> NSMutableArray {
    let proxy = MutableArrayProxy(capacity: 0)
    proxy.target = (self, runtime.property(key))
    return proxy
  }

  /// The same at the end of to-one relationships. If one of those is nil, it belongs to nothing.
  open func mutableSetValue(forKeyPath keyPath: String) -> NSMutableSet {
    end(of: keyPath).map { $0.mutableSetValue(forKey: $1) } ?? NSMutableSet()
  }

  open func mutableOrderedSetValue(forKeyPath keyPath: String) -> NSMutableOrderedSet {
    end(of: keyPath).map { $0.mutableOrderedSetValue(forKey: $1) } ?? NSMutableOrderedSet()
  }

  open func mutableArrayValue(forKeyPath keyPath: String) -> NSMutableArray {
    end(of: keyPath).map { $0.mutableArrayValue(forKey: $1) } ?? NSMutableArray()
  }

  /// Never called, as every modelled property can hold nil.
  open func setNilValueForKey(_ key: String) {}

  /// Traps. Override it to answer for keys that the model lacks, such as a section's name.
  open func value(forUndefinedKey key: String) -> Any? {
    switch key {
    case "objectID": objectID
    case "entity": entity
    default: publicValue(of: runtime.property(key))
    }
  }

  /// Traps. Override it to accept keys that the model lacks.
  open func setValue(_ value: Any?, forUndefinedKey key: String) {
    setPublicValue(value, of: runtime.property(key))
  }

  /// Fires the fault, if the object is one.
  open func willAccessValue(forKey key: String?) {
    prepareToRead()
  }

  open func didAccessValue(forKey key: String?) {}

  /// Announces a change that is about to be made with `setPrimitiveValue(_:forKey:)`.
  open func willChangeValue(forKey key: String) {
    if let property = runtime.schema[key] { beginChange(of: property) }
  }

  /// Has no effect: an observer of a computed property hears of its changes without this.
  open class func keyPathsForValuesAffectingValue(forKey key: String) -> Set<String> { [] }

  /// Has no effect: an observer hears once of each change, whoever announces it.
  open class func automaticallyNotifiesObservers(forKey key: String) -> Bool { false }

  open func setValuesForKeys(_ keyedValues: [String: Any]) {
    for (key, value) in keyedValues { setValue(value, forKey: key) }
  }

  /// Ends an announced change, and brings the property's inverse up to date.
  open func didChangeValue(forKey key: String) {
    edit { editor in
      if let property = runtime.schema[key] {
        endChange(of: property)
      } else if !Self.contextShouldIgnoreUnmodeledPropertyChanges {
        runtime.valueSlots.first.map { _ = editor.willChange($0) }
      }
    }
  }

  open func willChangeValue(
    forKey key: String, withSetMutation kind: NSKeyValueSetMutationKind,
    using objects: Set<AnyHashable>
  ) {
    willChangeValue(forKey: key)
  }

  open func didChangeValue(
    forKey key: String, withSetMutation kind: NSKeyValueSetMutationKind,
    using objects: Set<AnyHashable>
  ) {
    didChangeValue(forKey: key)
  }
}
