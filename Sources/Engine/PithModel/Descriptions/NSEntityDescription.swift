import Foundation
import PithPredicates

/// One kind of object in a model: its name, its class and its properties.
open class NSEntityDescription: NSObject, NSCopying, ModelPart, @unchecked Sendable {
  /// What Xcode generates for an entity.
  package enum CodeGeneration: String, Sendable {
    case `class`, category, none
  }

  open var name: String? { willSet { willChange() } }
  /// Whether only the sub-entities have objects.
  open var isAbstract: Bool = false { willSet { willChange() } }
  /// Text that changes the version hash, for a change that the structure does not show.
  open var versionHashModifier: String? { willSet { willChange() } }
  /// The one thing that may still be set once the model is in use.
  open var userInfo: [AnyHashable: Any]? {
    get { storedUserInfo.withLock { $0 } }
    set { storedUserInfo.withLock { $0 = newValue } }
  }
  /// The sets of properties that are unique together, as names or descriptions.
  open var uniquenessConstraints: [[Any]] = [] { willSet { willChange() } }
  /// The indexes that this entity declares.
  open var indexes: [NSFetchIndexDescription] = [] {
    willSet { willChange() }
    didSet { for index in indexes { index.entity = self } }
  }
  /// The entities that inherit directly from this one.
  open var subentities: [NSEntityDescription] = [] {
    willSet { willChange() }
    didSet {
      for former in oldValue where former.superentity === self { former.superentity = nil }
      for entity in subentities { entity.superentity = self }
    }
  }
  open private(set) weak var superentity: NSEntityDescription? {
    get { superentityLink?.target }
    set { superentityLink = newValue?.link }
  }

  package var codeGeneration: CodeGeneration = .none
  /// What the engine has worked out from the entity.
  package final var runtime: AnyObject?
  private(set) var isFrozen: Bool = false
  weak var model: NSManagedObjectModel?
  /// The module that the entity's model was embedded in.
  var module: EmbeddedModule?
  /// What the model's other parts hold in place of a weak reference.
  final var link: WeakLink<NSEntityDescription> { linkSource.link(to: self) }
  private let linkSource: WeakLink<NSEntityDescription>.Source = .init()
  private var superentityLink: WeakLink<NSEntityDescription>?
  private var className: String?
  private var formerName: String?
  private let storedUserInfo: Locked<[AnyHashable: Any]?> = Locked([:])
  private var declaredProperties: [NSPropertyDescription] = []
  /// Made when the model is frozen, since programs ask for them for each object.
  private var frozenTables: PropertyTables?

  /// An entity with no name and no properties.
  public override init() {}

  /// The model that holds the entity. Reading this without one traps.
  open var managedObjectModel: NSManagedObjectModel {
    guard let model else {
      fatalError("The entity \(name ?? "") is in no model. Add it to one, and keep that model.")
    }
    return model
  }

  /// The name of the objects' class.
  open var managedObjectClassName: String! {
    get { className ?? "NSManagedObject" }
    set {
      willChange()
      className = newValue
    }
  }

  /// The name that the entity had in an earlier version. It defaults to the name.
  open var renamingIdentifier: String? {
    get { formerName ?? name }
    set {
      willChange()
      formerName = newValue
    }
  }

  /// Every property, with the inherited ones first.
  open var properties: [NSPropertyDescription] {
    get {
      var names: Set<String> = []
      return lineage.reversed().flatMap { entity in
        defer { names.formUnion(entity.declaredProperties.map(\.name)) }
        return entity.declaredProperties.filter { !names.contains($0.name) }
      }
    }
    set {
      willChange()
      let ancestors: [NSEntityDescription] = Array(lineage.dropFirst())
      declaredProperties = newValue.filter { new in !ancestors.contains { $0 === new.owner } }
      for property in declaredProperties { property.owner = self }
    }
  }

  open var propertiesByName: [String: NSPropertyDescription] { tables.all }
  open var attributesByName: [String: NSAttributeDescription] { tables.attributes }
  open var relationshipsByName: [String: NSRelationshipDescription] { tables.relationships }

  open var subentitiesByName: [String: NSEntityDescription] {
    Dictionary(subentities.map { ($0.name ?? "", $0) }) { first, _ in first }
  }

  /// The relationships that lead to an entity.
  open func relationships(forDestination entity: NSEntityDescription) -> [NSRelationshipDescription]
  {
    properties.compactMap { $0 as? NSRelationshipDescription }
      .filter { $0.destinationEntity === entity }
  }

  /// Whether this is the entity or one of its descendants.
  open func isKindOf(entity: NSEntityDescription) -> Bool {
    lineage.contains { $0 === entity }
  }

  /// A copy with its own properties, outside any model or hierarchy.
  open func copy(with zone: NSZone? = nil) -> Any { duplicate() }

  open override var description: String { "<NSEntityDescription \(name ?? "")>" }

  /// The properties that are not inherited.
  package var ownProperties: [NSPropertyDescription] {
    guard let superentity else { return declaredProperties }
    let inherited: Set<String> = Set(superentity.properties.map(\.name))
    return declaredProperties.filter { !inherited.contains($0.name) }
  }

  package var ownRelationships: [NSRelationshipDescription] {
    ownProperties.compactMap { $0 as? NSRelationshipDescription }
  }

  /// The uniqueness constraints that this entity declares, by property name.
  package var ownConstraints: [[String]] {
    uniquenessConstraints.map { $0.map { ($0 as? NSPropertyDescription)?.name ?? "\($0)" } }
  }

  /// How many levels a hierarchy may have.
  static let inheritanceLimit: Int = 64

  /// This entity and its ancestors, nearest first. It stops just past the limit, as in a cycle.
  package var lineage: [NSEntityDescription] {
    Array(sequence(first: self, next: \.superentity).prefix(Self.inheritanceLimit + 1))
  }

  func freeze() {
    isFrozen = true
    for property in declaredProperties { property.isFrozen = true }
    frozenTables = PropertyTables(properties)
  }

  func duplicate() -> NSEntityDescription {
    let copy: NSEntityDescription = NSEntityDescription()
    (copy.name, copy.className, copy.formerName) = (name, className, formerName)
    (copy.isAbstract, copy.versionHashModifier) = (isAbstract, versionHashModifier)
    (copy.userInfo, copy.codeGeneration, copy.module) = (userInfo, codeGeneration, module)
    copy.properties = ownProperties.map { $0.duplicate() }
    copy.uniquenessConstraints = ownConstraints
    copy.indexes = indexes.map { $0.duplicate() }
    return copy
  }

  private var tables: PropertyTables { frozenTables ?? PropertyTables(properties) }
}

/// An entity's properties by name.
private struct PropertyTables {
  let all: [String: NSPropertyDescription]
  let attributes: [String: NSAttributeDescription]
  let relationships: [String: NSRelationshipDescription]

  init(_ properties: [NSPropertyDescription]) {
    func table<Property: NSPropertyDescription>() -> [String: Property] {
      Dictionary(properties.compactMap { $0 as? Property }.map { ($0.name, $0) }) { first, _ in
        first
      }
    }
    (all, attributes, relationships) = (table(), table(), table())
  }
}
