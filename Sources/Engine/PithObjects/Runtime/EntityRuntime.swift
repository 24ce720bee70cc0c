import Foundation
import PithModel
import PithPredicates
import PithStore
import Synchronization

/// What all objects of one entity share. Any thread may use it.
final class EntityRuntime: Sendable {
  /// The case of `Value` that a slot holds, where a setter need not convert.
  enum Form: UInt8 {
    case text, integer, real, float, bool, date, uuid, data, other
  }

  let schema: EntitySchema
  let number: Int32
  let rootNumber: Int32
  /// `ContextQueue.isChecked`, where an accessor finds it without a call.
  let checksQueues: Bool = ContextQueue.isChecked
  let forms: [Form]
  /// A new object's values.
  let defaults: RowValues
  let slots: SlotTable
  let checks: [PropertyCheck]
  /// The first look at each of those.
  let glances: [PropertyCheck.Glance]
  /// The slots of to-manys and fetched properties, whose values never leave the context.
  let collectionSlots: [Int]
  /// Those, and the slots of transient properties.
  let slotsKeptFromStores: [Int]
  let toOneSlots: [Int]
  /// The slots that a save may write: those of the row, apart from derived ones.
  let writableSlots: [Int]
  /// The slots of the attributes and to-ones, stored or not.
  let valueSlots: [Int]
  /// The slots of the transient attributes that have a default, which no row brings along.
  let transientDefaultSlots: [Int]
  let toManys: [PropertySchema]
  /// The relationships with the Deny rule.
  let deniers: [PropertySchema]
  /// The stored ones.
  let transformables: [PropertySchema]
  private let lookups: Locked<[UniqueLookup]> = Locked([])
  private let parent: EntityRuntime?
  private let classPointer: Atomic<UInt> = Atomic(0)
  private let optionalClassPointer: Atomic<UInt> = Atomic(0)

  init(_ schema: EntitySchema, parent: EntityRuntime?) {
    self.schema = schema
    self.parent = parent
    number = schema.number
    rootNumber = schema.rootNumber
    func slots(where test: (PropertySchema) -> Bool) -> [Int] {
      schema.properties.filter(test).map(\.slot).immortal
    }
    forms = schema.properties.map(Self.form).immortal
    defaults =
      RowValues(
        schema.properties.map { property in
          property.defaultValue.flatMap { Value(attribute: $0, of: property) } ?? .null
        }
      ).immortal
    self.slots = SlotTable(schema)
    checks = schema.properties.compactMap(PropertyCheck.init).immortal
    glances = checks.map(\.glance).immortal
    collectionSlots = slots { $0.kind == .toMany || $0.kind == .fetched }
    slotsKeptFromStores = slots { $0.kind == .toMany || $0.isTransient }
    toOneSlots = slots { $0.kind == .toOne }
    valueSlots = slots { $0.kind == .attribute || $0.kind == .toOne }
    writableSlots = slots { $0.isInRow && $0.derivation == nil }
    transientDefaultSlots = slots { $0.isTransient && $0.defaultValue != nil }
    toManys = schema.relationships.filter { $0.kind == .toMany }.immortal
    deniers = schema.relationships.filter { $0.deleteRule == .denyDeleteRule }
    transformables = schema.rowProperties.filter { $0.attributeType == .transformableAttributeType }

    guard schema.schema.model.usesClasses else { return }
    let named: AnyClass? =
      schema.description.managedObjectClass
      ?? schema.description.managedObjectClassName.flatMap(ModelRegistry.managedObjectClass(named:))
    if let type = named as? NSManagedObject.Type, type != NSManagedObject.self { bind(type) }
  }

  /// Freezes the entity's model, and traps if there is none or it is inconsistent.
  static func of(_ entity: NSEntityDescription) -> EntityRuntime {
    if let known: AnyObject = entity.runtime { return unsafeDowncast(known, to: self) }
    do {
      _ = try ModelRuntime.of(entity.managedObjectModel)
    } catch {
      preconditionFailure(
        "The model of \(entity.name ?? "an entity") is not valid. \(error.localizedDescription)")
    }
    guard let runtime = entity.runtime as? EntityRuntime else {
      preconditionFailure("Add \(entity.name ?? "the entity") to a model before making objects.")
    }
    return runtime
  }

  /// An entity without properties, in a model of its own.
  static let blank: EntityRuntime = {
    let (model, entity) = (NSManagedObjectModel(), NSEntityDescription())
    entity.name = "NSManagedObject"
    model.entities = [entity]
    return withExtendedLifetime(model) { of(entity) }
  }()

  // MARK: The class

  var ownClass: NSManagedObject.Type? {
    unsafeBitCast(classPointer.load(ordering: .relaxed), to: NSManagedObject.Type?.self)
  }

  var objectClass: NSManagedObject.Type {
    ownClass ?? parent?.objectClass ?? NSManagedObject.self
  }

  /// The class's name without its module. An entity that names none answers to its own name.
  var className: String {
    let name: String? = schema.description.managedObjectClassName?.split(separator: ".").last
      .map(String.init)
    return name == "NSManagedObject" ? schema.name : name ?? schema.name
  }

  func bind(_ type: NSManagedObject.Type) {
    classPointer.store(unsafeBitCast(type, to: UInt.self), ordering: .relaxed)
    optionalClassPointer.store(unsafeBitCast(type.optionalType, to: UInt.self), ordering: .relaxed)
  }

  /// Whether a type is `Book?` for the entity of books. Generated classes declare a to-one so, and
  /// it then needs no cast.
  func isOptionalOfOwnClass(_ type: Any.Type) -> Bool {
    unsafeBitCast(type, to: UInt.self) == optionalClassPointer.load(ordering: .relaxed)
  }

  /// The property of that name. An unknown one is the programmer's mistake, and traps.
  func property(_ key: String) -> PropertySchema {
    do {
      return try schema.property(named: key)
    } catch {
      preconditionFailure(error.localizedDescription)
    }
  }

  /// Throws unless the keys are those of one of the entity's constraints.
  func lookup(for values: KeyValuePairs<String, Any>) throws -> UniqueLookup {
    try lookups.withLock { lookups in
      if let known = lookups.first(where: { $0.serves(values) }) { return known }
      lookups.append(try UniqueLookup(schema, keys: values.map(\.key)))
      return lookups[lookups.count - 1]
    }
  }

  private static func form(of property: PropertySchema) -> Form {
    switch property.attributeType {
    case .stringAttributeType: .text
    case .integer16AttributeType, .integer32AttributeType, .integer64AttributeType: .integer
    case .doubleAttributeType: .real
    case .floatAttributeType: .float
    case .booleanAttributeType: .bool
    case .dateAttributeType: .date
    case .UUIDAttributeType: .uuid
    case .binaryDataAttributeType: .data
    default: .other
    }
  }
}

extension NSManagedObject {
  fileprivate static var optionalType: Any.Type { Self?.self }
}
