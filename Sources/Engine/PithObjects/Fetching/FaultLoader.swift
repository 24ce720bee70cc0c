import PithPredicates
import PithStore

/// Reads the rows and members that a context's objects lack.
struct FaultLoader {
  let context: NSManagedObjectContext

  /// Runs a read for a caller that cannot throw. The enclosing scope and the next save report a
  /// failure.
  @discardableResult
  func deferringFailure<Result>(_ read: () throws -> Result) -> Result? {
    do {
      return try read()
    } catch {
      context.access.noteFailure(error)
      return nil
    }
  }

  // MARK: Rows

  /// Reads a fault's row, with those of its batch.
  func fire(_ object: NSManagedObject) {
    let batch = context.batches.keys(beside: object).compactMap(context.registry.registeredObject)
    if deferringFailure({ try loadRows(of: batch.isEmpty ? [object] : batch) }) == nil {
      object.fillWithBlanks(isUnreadable: true)
    }
    if !object.record.hasValues { object.fillWithBlanks(isUnreadable: false) }
    precondition(
      !object.record.isMissing
        || context.shouldHandleInaccessibleFault(
          object, for: object.objectID, triggeredByProperty: nil),
      "The row of \(object.objectID) is gone. Use existingObject(with:) to find that out safely.")
  }

  /// Reads the rows that these objects lack, and notes those that are missing.
  func loadRows(of objects: [NSManagedObject]) throws {
    let hollow = objects.keeping { $0.record.needsRow }
    guard !hollow.isEmpty else { return }
    let rows = try rows(of: hollow)
    for object in hollow where object.record.needsRow {
      if let row = rows[object.key] {
        object.reconciler.reload(row)
      } else {
        object.fillWithBlanks(isUnreadable: false)
        object.reconciler.acceptDeletion()
      }
    }
  }

  /// The rows that exist for these objects, by key.
  func rows(of objects: [NSManagedObject]) throws -> [RowKey: Row] {
    // Asking for the reader brings the objects' keys up to date.
    let reader = try context.source.reader()
    let rows = try reader.rows(for: objects.map(\.key), of: context.registry.model.schema)
    return Dictionary(rows.lazy.map { ($0.key, $0) }) { $1 }
  }

  // MARK: Members

  /// Reads the members of one relationship for those of the owners that have not.
  func loadMissingMembers(of relationship: PropertySchema, for owners: [NSManagedObject]) throws {
    try loadRows(of: owners)
    let unread = owners.keeping {
      !$0.record.isNew && !$0.record.isMissing
        && !($0.record.membership(at: relationship.slot)?.isLoaded ?? relationship.isTransient)
    }
    if !unread.isEmpty { try loadMembers(of: relationship, for: unread) }
  }

  /// Reads the members of one relationship for several owners, with one query.
  func loadMembers(of relationship: PropertySchema, for owners: [NSManagedObject]) throws {
    let reader = try context.source.reader()
    let maker = ObjectMaker(for: relationship.destination, in: context.registry)
    let keys = owners.keys
    var found = MemberGroups()
    // Owners can share members, whose rows need taking in only once.
    let isShared = relationship.isManyToMany && owners.count > 1
    var seen: [QuickKey: NSManagedObject] = [:]
    try reader.members(of: relationship, owners: keys) { (owner: Int64, row: consuming Row) in
      guard isShared else { return found.append(maker.object(for: consume row), to: owner) }
      let id = QuickKey(row.key.id)
      if let member = seen[id] { return found.append(member, to: owner) }
      let member = maker.object(for: consume row)
      seen[id] = member
      found.append(member, to: owner)
    }

    let toOne = relationship.isManyToMany ? nil : relationship.inverse
    found.forEach(of: keys) { place, members in
      let owner = owners[place]
      owner.membership(relationship).load(
        toOne.map { inverse in members.keeping { Self.confirm(owner, asOwnerOf: $0, in: inverse) } }
          ?? members)
    }
  }

  /// Whether a member still belongs to the owner that the store gives it.
  ///
  /// An unsaved move wins. Otherwise the member's own side is stale, and is put right.
  private static func confirm(
    _ owner: NSManagedObject, asOwnerOf member: NSManagedObject, in inverse: PropertySchema
  ) -> Bool {
    if member.record[inverse.slot].refers(to: owner) { return true }
    if member.record.isEdited(inverse.slot) { return false }
    member.reconciler.replaceStoredTarget(of: inverse, with: .object(owner))
    return true
  }

  /// Reads what a key path of relationships leads to, with one query for each step.
  func prefetch(_ keyPath: String, of entity: EntitySchema, for objects: [NSManagedObject]) throws {
    var (entity, owners) = (entity, objects)
    let keys = keyPath.split(separator: ".")
    for (step, key) in keys.enumerated() {
      let relationship = try entity.property(named: String(key))
      guard relationship.isRelationship else { return }
      if relationship.kind == .toMany {
        try loadMissingMembers(of: relationship, for: owners)
        if step == keys.count - 1 { return }
        owners = owners.flatMap { $0.members(relationship) }.distinct
      } else {
        try loadRows(of: owners)
        owners = targets(of: relationship, for: owners)
      }
      entity = relationship.destination
    }
    try loadRows(of: owners)
  }

  /// Has each owner hold its target, and returns the targets, each once.
  private func targets(of toOne: PropertySchema, for owners: [NSManagedObject]) -> [NSManagedObject]
  {
    var (targets, byKey) = ([NSManagedObject](), [RowKey: NSManagedObject]())
    let slot = toOne.slot
    owners.visitEach { owner in
      if case .row(let key) = owner.record[slot], let known = byKey[key] {
        owner.setSlot(.object(known), at: slot)
      } else if let target = owner.relatedObject(toOne),
        byKey.updateValue(target, forKey: target.key) == nil
      {
        targets.append(target)
      }
    }
    return targets
  }
}
