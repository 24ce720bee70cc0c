import Foundation
import PithPredicates
import PithStore

/// The keys of a uniqueness constraint, in the order that a caller gave them.
struct UniqueLookup {
  let entity: EntitySchema
  let properties: [PropertySchema]
  let shape: QueryShape

  /// Throws unless the keys are those of one of the entity's constraints.
  init(_ entity: EntitySchema, keys: [String]) throws {
    self.entity = entity
    properties = try keys.map(entity.property)
    shape = .matching(keys)
    guard entity.constraints.map(Set.init).contains(Set(properties)) else {
      throw NSError.badRequest(
        "\(entity.name) has no uniqueness constraint on \(keys.joined(separator: ", ")), "
          + "so two contexts could each make one. Add the constraint to the model.")
    }
  }

  func serves(_ entity: EntitySchema, _ values: KeyValuePairs<String, Any>) -> Bool {
    self.entity === entity && properties.elementsEqual(values) { $0.name == $1.key }
  }
}

extension NSManagedObjectContext {
  /// The work of `Pith`'s `fetchOrCreate`.
  package final func uniqueObject(
    of type: NSManagedObject.Type?, entityName: String?,
    matching values: KeyValuePairs<String, Any>,
    configure: (NSManagedObject) throws -> Void
  ) throws -> NSManagedObject {
    checkQueue()
    let entity: EntitySchema = try entity(named: entityName, or: type)
    let lookup: UniqueLookup =
      try lastLookup.flatMap { $0.serves(entity, values) ? $0 : nil }
      ?? UniqueLookup(entity, keys: values.map(\.key))
    lastLookup = lookup
    let query: Query = try Query(
      entity, shape: lookup.shape, arguments: values.map { keyed(Value($0.value)) })
    if !query.arguments.contains(where: \.isNull), let existing = try objects(matching: query).first
    {
      return existing
    }

    let stored: [Value] = try zip(lookup.properties, query.arguments).map { property, value in
      guard !value.isNull,
        let stored = property.kind == .toOne ? value : value.stored(as: property.attributeType)
      else { throw NSError.badRequest("\(property.path) cannot be unique by \(value.summary).") }
      return stored
    }
    let object: NSManagedObject = model[entity.number].objectClass.init(
      entity: entity.description, insertInto: self)
    for (property, value) in zip(lookup.properties, stored) {
      if property.kind == .toOne {
        object.setRelatedObject(object.object(in: value), of: property)
      } else {
        object.store(value, at: property.slot)
      }
    }
    do {
      try configure(object)
    } catch {
      markDeleted(object)
      throw error
    }
    allowAdoption(by: object, for: SoughtKey(properties: lookup.properties, values: stored))
    return object
  }
}
