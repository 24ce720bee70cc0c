import PithPredicates
import PithStore

/// What becomes of the survivor's attributes and to-ones when it absorbs a duplicate.
package enum AttributeMerge {
  case keep
  /// It takes the duplicate's where it has none.
  case fillBlanks
  /// It takes those that were set on the duplicate.
  case replaceWhereSet
  case replace
}

extension NSManagedObjectContext {
  /// Moves every relationship from a duplicate to the survivor, and deletes the duplicate.
  package final func absorb(
    _ duplicate: NSManagedObject, into survivor: NSManagedObject, attributes: AttributeMerge
  ) throws {
    duplicate.prepareToRead()
    survivor.prepareToRead()
    let entity: EntitySchema = duplicate.runtime.schema
    for property in entity.properties where property.derivation == nil {
      let slot: Int = property.slot
      let isBlank: Bool = survivor.values[slot].isNull
      let takes: Bool =
        switch attributes {
        case .keep: false
        case .fillBlanks: isBlank
        case .replaceWhereSet: duplicate.wasSet(slot)
        case .replace: true
        }
      switch property.kind {
      case .attribute where takes && !survivor.values[slot].isSame(as: duplicate.values[slot]):
        survivor.store(duplicate.values[slot], at: slot)
      case .toOne:
        guard let target = duplicate.relatedObject(property) else { continue }
        // A one-to-one partner that the survivor has no room for follows the delete rule.
        if takes || isBlank || property.inverse?.kind != .toOne {
          duplicate.setRelatedObject(nil, of: property)
        }
        if takes || isBlank {
          survivor.setRelatedObject(target === duplicate ? survivor : target, of: property)
        }
      case .toMany:
        for member in duplicate.members(property) {
          duplicate.removeMember(member, from: property)
          survivor.addMember(member === duplicate ? survivor : member, to: property)
        }
      default:
        break
      }
    }
    try redirectOneWayReferences(from: duplicate, to: survivor)
    if duplicate.key.isTemporary {
      family.announce([Promotion(from: duplicate.key, to: survivor.key)])
    }
    markDeleted(duplicate)
  }

  private func redirectOneWayReferences(
    from duplicate: NSManagedObject, to survivor: NSManagedObject
  ) throws {
    for relationship in model.schema.properties
    where relationship.kind == .toOne && relationship.isInRow
      && relationship.inverse?.isTransient ?? true
      && relationship.destination.includes(duplicate.key.entity)
    {
      let referrers: Query = try Query(
        relationship.owner, shape: .matching([relationship.name]), arguments: [.row(duplicate.key)])
      for referrer in try objects(matching: referrers) {
        referrer.setRelatedObject(survivor, of: relationship)
      }
    }
  }

  // MARK: Losing a race

  /// Marks a new object as one that takes over a stored row with the same unique values.
  ///
  /// What has been set so far counts as a default, which gives way to the row's values.
  final func allowAdoption(by object: NSManagedObject) {
    var relationships: SlotSet = SlotSet()
    for relationship in object.runtime.schema.relationships
    where object.changedSlots.contains(relationship.slot) {
      relationships.insert(relationship.slot)
    }
    object.changedSlots = relationships
    object.state.insert(.adoptsStoredRow)
  }

  /// Makes a new object the context's instance for a stored row, keeping what was set on it.
  final func adopt(_ row: Row, as object: NSManagedObject) {
    let entity: EntitySchema = object.runtime.schema
    let own: RowValues = object.values
    let targets: [(PropertySchema, NSManagedObject)] = entity.rowProperties.compactMap { property in
      property.kind == .toOne ? object.relatedObject(property).map { (property, $0) } : nil
    }
    let setSlots: [Int] = entity.rowProperties.filter { $0.kind == .attribute }.map(\.slot).filter(
      object.wasSet)
    for (relationship, _) in targets { object.setRelatedObject(nil, of: relationship) }

    let twin: NSManagedObject? = registeredObject(for: row.key)
    twin?.reload(row)
    family.announce([Promotion(from: object.key, to: row.key)])
    rekey(object, to: row.key)
    hierarchy(of: object).noteAdoptedRow()
    object.state.subtract([.inserted, .adoptsStoredRow])
    object.state.insert(.updated)
    object.version = row.version
    for property in entity.rowProperties {
      object.values[property.slot] = row.values[property.slot]
    }
    object.snapshot = object.values
    object.invalidateMemberships()
    if let twin { supersede(twin, with: object) }

    for slot in setSlots { object.store(own[slot], at: slot) }
    for (relationship, target) in targets { object.setRelatedObject(target, of: relationship) }
    for relationship in entity.relationships where relationship.kind == .toOne {
      guard let inverse = relationship.inverse, inverse.kind == .toMany, !inverse.isTransient else {
        continue
      }
      object.registeredObject(in: object.values[relationship.slot])?.existingMembership(inverse)?
        .invalidate()
    }
    event.refreshed.append(object)
  }

  /// Hands the edits of, and the references to, an earlier instance of a row to its new one.
  ///
  /// The earlier instance becomes a fault that reads the same row.
  private func supersede(_ twin: NSManagedObject, with object: NSManagedObject) {
    for property in twin.runtime.schema.properties {
      if property.kind == .toMany, let membership = twin.existingMembership(property) {
        for member in membership.added.objects { object.membership(property).added.append(member) }
        for member in membership.removed.objects {
          object.membership(property).removed.append(member)
        }
      } else if property.isInRow && twin.isEdited(property.slot) {
        object.values[property.slot] = twin.values[property.slot]
      }
      if twin.changedSlots.contains(property.slot) { object.changedSlots.insert(property.slot) }
    }
    twin.turnIntoFault()
    for other in allRegisteredObjects where !other.values.isEmpty {
      for relationship in other.runtime.schema.relationships
      where relationship.destination.includes(twin.key.entity) {
        if relationship.kind == .toMany {
          other.existingMembership(relationship)?.replace(twin, with: object)
        } else if other.values[relationship.slot].refers(to: twin) {
          other.values[relationship.slot] = .object(object)
        }
      }
    }
  }
}

extension NSManagedObject {
  /// Whether a new object's slot was set, as opposed to left at its default.
  fileprivate final func wasSet(_ slot: Int) -> Bool {
    changedSlots.contains(slot)
      && (SlotSet.isExact(for: slot) || !values[slot].isSame(as: runtime.defaults[slot]))
  }
}
