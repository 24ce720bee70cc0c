import Foundation
import PithModel
import PithPredicates
import PithStore

extension NSManagedObject {
  final func value(following keyPath: String) -> Any? {
    let keys: [Substring] = keyPath.split(separator: ".", maxSplits: 1)
    guard keys.count == 2, runtime.schema[keyPath] == nil else { return value(forKey: keyPath) }
    let (first, rest): (String, String) = (String(keys[0]), String(keys[1]))
    guard let property = runtime.schema[first], property.kind == .toMany else {
      guard let next = value(forKey: first) else { return nil }
      if let object = next as? NSManagedObject { return object.value(forKeyPath: rest) }
      return NSExpression(forKeyPath: rest).expressionValue(with: next, context: nil)
    }
    guard rest.hasPrefix("@") else {
      return members(property).compactMap { $0.value(forKeyPath: rest) }
    }
    return NSExpression(forKeyPath: keyPath).expressionValue(with: self, context: nil)
  }

  final func setValue(_ value: Any?, following keyPath: String) {
    let keys = keyPath.split(separator: ".", maxSplits: 1).map(String.init)
    guard keys.count == 2, runtime.schema[keys[0]]?.isRelationship == true else {
      return setValue(value, forKey: keyPath)
    }
    for object in relatedObjects(runtime.property(keys[0])) {
      object.setValue(value, forKeyPath: keys[1])
    }
  }

  /// The object that has a key path's last key, and that key.
  final func end(of keyPath: String) -> (NSManagedObject, String)? {
    guard let dot = keyPath.lastIndex(of: ".") else { return (self, keyPath) }
    let owner = value(forKeyPath: String(keyPath[..<dot])) as? NSManagedObject
    return owner.map { ($0, String(keyPath[dot...].dropFirst())) }
  }

  final func setPrimitiveValue(_ value: Any?, of property: PropertySchema) {
    prepareToRead()
    if property.isRelationship && record.isChangingRelationship {
      return setPublicValue(value, of: property)
    }
    if record.tracksChanges && !property.isTransient {
      update { $0.beginPrimitiveEditing() }
      ownContext?.tracker.noteNewValues(of: self)
    }
    switch property.kind {
    case .attribute, .composite:
      for (leaf, value) in leafValues(for: value, of: property) { setSlot(value, at: leaf.slot) }
    case .toOne:
      setSlot(objects(in: value, for: property).first.map(Value.object) ?? .null, at: property.slot)
    case .toMany: membership(property).replaceUntracked(with: objects(in: value, for: property))
    case .fetched: setSlot(.null, at: property.slot)
    }
  }

  final func beginChange(of property: PropertySchema) {
    guard property.kind != .composite else { return property.leaves.forEach(beginChange) }
    let log = editor.willChange(property.slot)
    if property.isRelationship {
      update { $0.setChangingRelationship(true) }
    } else {
      log?.add(.value(self, slot: property.slot, old: record[property.slot]))
    }
  }

  final func endChange(of property: PropertySchema) {
    update { $0.setChangingRelationship(false) }
    for leaf in property.leaves { editor.willChange(leaf.slot) }
  }

  // MARK: Between `Any` and slots

  final func publicValue(of property: PropertySchema) -> Any? {
    prepareToRead()
    switch property.kind {
    case .toOne:
      return relatedObject(property)
    case .toMany:
      return loadedMembership(property).collection(isOrdered: property.isOrdered)
    case .fetched:
      return fetchedObjects(property)
    case .composite:
      return property.assembled(from: publicValue(of:))
    case .attribute:
      if property.attributeType == .transformableAttributeType,
        case .data(let data) = record[property.slot]
      {
        setSlot(.opaque(BoxedValue(decoding: data, for: property)), at: property.slot)
      }
      return record[property.slot].attributeValue(of: property)
    }
  }

  /// An attribute's or a to-one's value in another state of the row.
  final func publicValue(of property: PropertySchema, in values: RowValues) -> Any? {
    property.kind == .toOne
      ? object(in: values[property.slot])
      : property.assembled { values[$0.slot].attributeValue(of: $0) }
  }

  final func setPublicValue(_ value: Any?, of property: PropertySchema) {
    if property.kind == .attribute, let converted = Value(attribute: value, of: property) {
      return edit(setting: converted, at: property.slot)
    }
    edit { editor in
      switch property.kind {
      case .attribute, .composite:
        for (leaf, value) in leafValues(for: value, of: property) {
          editor.set(value, at: leaf.slot)
        }
      case .toOne: editor.setTarget(objects(in: value, for: property).first, of: property)
      case .toMany: editor.setMembers(objects(in: value, for: property), of: property)
      case .fetched:
        preconditionFailure("\(property.path) is a fetched property, and cannot be set.")
      }
    }
  }

  private final func leafValues(for value: Any?, of property: PropertySchema)
    -> [(leaf: PropertySchema, value: Value)]
  {
    do {
      return try property.leafValues(for: value)
    } catch {
      preconditionFailure(error.localizedDescription)
    }
  }

  /// The managed objects in a value that is nil, one of them, or any collection of them.
  final func objects(in value: Any?, for relationship: PropertySchema) -> [NSManagedObject] {
    let elements: [Value] =
      switch Value(value) {
      case .null: []
      case .list(let elements) where relationship.kind == .toMany: elements
      case let single: [single]
      }
    return elements.map { element in
      guard case .object(let object as NSManagedObject) = element else {
        preconditionFailure("\(relationship.path) holds managed objects, not \(element.summary).")
      }
      return object
    }
  }

  /// Runs a fetched property's request, once until the object is refreshed or the property's
  /// `userInfo`, which the request may read, is set.
  private final func fetchedObjects(_ property: PropertySchema) -> [NSManagedObject] {
    let revision = property.description?.userInfoRevision ?? 0
    if case .opaque(let known as FetchedObjects) = record[property.slot], known.revision == revision
    {
      return known.objects
    }
    guard let context = ownContext,
      let description = property.description as? NSFetchedPropertyDescription,
      let template = description.template
    else { return [] }
    let request: NSFetchRequest<NSManagedObject> = NSFetchRequest(
      template,
      variables: [
        "FETCH_SOURCE": self, "FETCHED_PROPERTY": ["userInfo": description.userInfo ?? [:]],
      ])
    let fetch = { try context.fetcher.objects(for: request.typedOptions) }
    guard let objects = context.faults.deferringFailure(fetch) else { return [] }
    setSlot(.opaque(FetchedObjects(objects, revision: revision)), at: property.slot)
    return objects
  }
}

extension NSManagedObject: KeyValueObject {
  @usableFromInline package final var rowKey: RowKey { key }

  /// The value as it will be once the context is saved, so deleted objects count for nothing.
  @usableFromInline package final func predicateValue(forKey key: String) -> Value? {
    if key == "objectID" { return .object(self) }
    guard let property = runtime.schema[key] else { return nil }
    loadRow()
    switch property.kind {
    case .toOne:
      return record.isDeleted ? .null : relatedObject(property).map(Value.object) ?? .null
    case .toMany:
      return .list(
        record.isDeleted ? [] : members(property).filter { !$0.record.isDeleted }.map(Value.object))
    case .fetched:
      return .list(fetchedObjects(property).map(Value.object))
    case .composite:
      return record.isDeleted ? .null : Value(subject: publicValue(of: property, in: record.values))
    case .attribute:
      guard !record.isDeleted else { return .null }
      guard let box: BoxedValue = record[property.slot].boxed else { return record[property.slot] }
      return property.isTransient
        ? Value(box.value) : (try? box.encoded(for: property)).map(Value.data) ?? .null
    }
  }

  @usableFromInline package final func decodedValue(forKey key: String) -> Value? {
    if key == "objectID" { return .object(objectID) }
    if let own = ownValue(forKey: key) { return Value(subject: own) }
    if key == "entity" { return .opaque(entity) }
    guard let property = runtime.schema[key], property.isTransformable else {
      return predicateValue(forKey: key)
    }
    loadRow()
    return record.isDeleted ? .null : Value(subject: publicValue(of: property, in: record.values))
  }
}
