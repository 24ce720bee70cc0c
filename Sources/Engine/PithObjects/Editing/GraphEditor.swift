import PithPredicates
import PithStore

/// Makes a program's edits to one object. It keeps inverses up, and tells the tracker and undo.
struct GraphEditor {
  let object: NSManagedObject

  // MARK: Slots

  /// Sets an attribute or a to-one slot, and nothing else.
  @inline(__always)
  func set(_ value: consuming Value, at slot: Int) {
    if let log = willChange(slot) { log.add(.value(object, slot: slot, old: object.record[slot])) }
    object.setSlot(value, at: slot)
  }

  /// Call it before a slot changes. Returns the log, if undo wants to know of the change.
  @discardableResult @inline(__always)
  func willChange(_ slot: Int) -> UndoLog? {
    object.checkQueue()
    guard object.marks.isUpToDate, object.record.isOpenForEdits else { return report(slot) }
    object.update { $0.markChanged(slot) }
    return nil
  }

  private func report(_ slot: Int) -> UndoLog? {
    object.prepareToRead()
    guard object.record.tracksChanges else { return nil }
    object.update { $0.markChanged(slot) }
    guard let context = object.ownContext else { return nil }
    if !object.marks.isInRound && object.record.isPending {
      context.tracker.events.noteStart(of: object)
    }
    object.update { $0.beginEditing() }
    return context.lifeCycle.noteChange(of: object)
  }

  // MARK: To-one

  func setTarget(_ target: NSManagedObject?, of relationship: PropertySchema) {
    if let target { checkCanRelate(to: target, by: relationship) }
    object.prepareToRead()
    replaceTarget(
      object.object(in: object.record[relationship.slot]), with: target, in: relationship)
  }

  /// The slot may have only the key of `old`, but undo must hold on to the object.
  private func replaceTarget(
    _ old: NSManagedObject?, with target: NSManagedObject?, in relationship: PropertySchema
  ) {
    let slot = relationship.slot
    willChange(slot)?.add(.value(object, slot: slot, old: old.map(Value.object) ?? .null))
    object.setSlot(target.map(Value.object) ?? .null, at: slot)
    guard old !== target, !object.record.isAwaking, let inverse = relationship.inverse else {
      return
    }
    if inverse.kind == .toMany {
      old?.editor.dropAtOneEnd(object, from: inverse)
      target?.editor.takeAtOneEnd(object, into: inverse)
      return
    }
    if let old, old.relatedObject(inverse) === object { old.editor.set(.null, at: inverse.slot) }
    guard let target else { return }
    if let rival = target.relatedObject(inverse), rival !== object {
      rival.editor.set(.null, at: relationship.slot)
    }
    target.editor.set(.object(object), at: inverse.slot)
  }

  // MARK: To-many

  func add(_ member: NSManagedObject, to relationship: PropertySchema) {
    checkCanRelate(to: member, by: relationship)
    if let inverse = relationship.inverse, inverse.kind == .toOne {
      return member.editor.setTarget(object, of: inverse)
    }
    guard !object.loadedMembership(relationship).contains(member) else { return }
    takeAtOneEnd(member, into: relationship)
    if let inverse = relationship.inverse, inverse !== relationship || member !== object {
      member.editor.takeAtOneEnd(object, into: inverse)
    }
  }

  func remove(_ member: NSManagedObject, from relationship: PropertySchema) {
    if let inverse = relationship.inverse, inverse.kind == .toOne {
      guard member.runtime.schema.properties.indices.contains(inverse.slot) else { return }
      member.prepareToRead()
      // Mostly the slot's key tells without a lookup, but another instance may have that key too.
      let hasKey =
        object.isLive && object.handle === member.handle
        && member.record[inverse.slot].refers(to: object)
      if hasKey || member.relatedObject(inverse) === object {
        member.editor.replaceTarget(object, with: nil, in: inverse)
      }
      return
    }
    guard object.loadedMembership(relationship).contains(member) else { return }
    dropAtOneEnd(member, from: relationship)
    if let inverse = relationship.inverse, inverse !== relationship || member !== object {
      member.editor.dropAtOneEnd(object, from: inverse)
    }
  }

  /// Takes every member out of a to-many.
  func removeAll(from relationship: PropertySchema) {
    let membership = object.loadedMembership(relationship)
    guard !membership.current.isEmpty else { return }
    let undoLog = willChange(relationship.slot)
    // One by one if undo needs a step for each, or if changing the other end changes this one too.
    guard undoLog == nil, let inverse = relationship.inverse, inverse.kind == .toMany,
      inverse !== relationship
    else { return membership.current.objects.visitEach { remove($0, from: relationship) } }
    membership.removeAll().visitEach { $0.editor.dropAtOneEnd(object, from: inverse) }
  }

  /// Breaks the link to one object, in a relationship of either kind.
  func unlink(_ other: NSManagedObject, from relationship: PropertySchema) {
    if relationship.kind == .toMany {
      remove(other, from: relationship)
    } else {
      setTarget(nil, of: relationship)
    }
  }

  func setMembers(_ members: [NSManagedObject], of relationship: PropertySchema) {
    willChange(relationship.slot)
    var wanted = ObjectList()
    for member in members { wanted.append(member) }
    for member in object.members(relationship) where !wanted.contains(member) {
      remove(member, from: relationship)
    }
    for member in wanted.objects { add(member, to: relationship) }
    reorder(relationship, as: wanted.objects)
  }

  /// Puts an ordered relationship's members in this order. Those not named go last.
  func reorder(_ relationship: PropertySchema, as order: [NSManagedObject]) {
    guard relationship.isOrdered else { return }
    let membership = object.loadedMembership(relationship)
    let old = membership.current.objects
    var new = ObjectList(distinct: order.filter(membership.contains))
    for member in old { new.append(member) }
    guard !old.elementsEqual(new.objects, by: ===) else { return }
    willChange(relationship.slot)?.add(.order(object, relationship, old: old))
    membership.reorder(new.objects)
  }

  private func takeAtOneEnd(_ member: NSManagedObject, into relationship: PropertySchema) {
    willChange(relationship.slot)?.add(.added(member, to: object, relationship))
    let membership =
      relationship.isOrdered
      ? object.loadedMembership(relationship) : object.membership(relationship)
    membership.add(member, isOrdered: relationship.isOrdered)
  }

  private func dropAtOneEnd(_ member: NSManagedObject, from relationship: PropertySchema) {
    if let log = willChange(relationship.slot) {
      if relationship.isOrdered { log.addOrderOnce(of: object, relationship) }
      log.add(.removed(member, from: object, relationship))
    }
    object.membership(relationship).remove(member)
  }

  private func checkCanRelate(to other: NSManagedObject, by relationship: PropertySchema) {
    precondition(
      other.runtime.schema.schema === object.runtime.schema.schema
        && relationship.destination.includes(other.key.entity),
      "\(relationship.path) holds \(relationship.destination.name), not \(other.runtime.schema.name)."
    )
    precondition(
      object.handle === other.handle || object.handle == nil || other.handle == nil,
      "\(relationship.path) cannot join objects of two contexts. Pass the objectID to object(with:)."
    )
  }
}
