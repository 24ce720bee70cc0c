import Foundation
import PithPredicates

extension KeyedArchive {
  /// Adds a model with the keys that Apple's archives have.
  func add(_ model: NSManagedObjectModel) -> PropertyList {
    let entities: [String: NSEntityDescription] = model.entitiesByName
    for entity in model.entities { add(entity, of: model, among: entities) }
    let templates: [(String, PropertyList)] = model.fetchTemplates.sorted { $0.key < $1.key }
      .compactMap { name, template in request(template, among: entities).map { (name, $0) } }
    let configurations: [(String, PropertyList)] = model.configurations.map { name in
      (name, set((model.entitiesByConfiguration[name] ?? []).map(reference)))
    }
    return object(
      ["NSManagedObjectModel"], for: model,
      [
        "NSEntities": table(of: model.entities),
        "NSVersionIdentifiers": set(
          model.versionIdentifiers.map(\.description).sorted().map(string)),
        "NSFetchRequestTemplates": templates.isEmpty ? Self.null : dictionary(templates),
        "NSConfigurations": configurations.isEmpty ? nil : dictionary(configurations),
      ])
  }

  private func add(
    _ entity: NSEntityDescription, of model: NSManagedObjectModel,
    among entities: [String: NSEntityDescription]
  ) {
    let properties: [(String, PropertyList)] = entity.properties.map {
      ($0.name, add($0, in: entity, among: entities))
    }
    let constraints: [PropertyList] = entity.ownConstraints.map { array($0.map(string)) }
    object(
      ["NSEntityDescription"], for: entity,
      [
        "NSEntityName": string(entity.name),
        "NSClassNameForEntity": string(entity.managedObjectClassName),
        "NSManagedObjectModel": reference(to: model),
        "NSIsAbstract": flag(entity.isAbstract),
        "NSSuperentity": reference(to: entity.superentity),
        "NSSubentities": table(of: entity.subentities),
        "NSProperties": dictionary(properties),
        "NSRenamingIdentifier": string(entity.renamingIdentifier),
        "NSVersionHashModifier": string(entity.versionHashModifier),
        "NSUserInfo": userInfo(entity.userInfo),
        "NSUniqueTuples": constraints.isEmpty ? nil : array(constraints),
        "NSFetchIndexDescriptions": entity.indexes.isEmpty ? nil : array(entity.indexes.map(add)),
      ])
  }

  /// An inherited property is written again for each entity, as Apple writes it.
  private func add(
    _ property: NSPropertyDescription, in entity: NSEntityDescription,
    among entities: [String: NSEntityDescription]
  ) -> PropertyList {
    var classes: [String] = ["NSPropertyDescription"]
    var fields: [String: PropertyList?] = [:]
    var isReadOnly: Bool = false
    switch property {
    case let attribute as NSAttributeDescription:
      classes.insert("NSAttributeDescription", at: 0)
      fields = self.fields(of: attribute)
      if let derived = attribute as? NSDerivedAttributeDescription {
        classes.insert("NSDerivedAttributeDescription", at: 0)
        fields["NSDerivationExpression"] = derived.derivationExpression.flatMap(expression)
        isReadOnly = true
      } else if let composite = attribute as? NSCompositeAttributeDescription {
        classes.insert("NSCompositeAttributeDescription", at: 0)
        fields["NSCompositeElements"] = array(
          composite.elements.map { add($0, in: entity, among: entities) })
      }
    case let relationship as NSRelationshipDescription:
      classes.insert("NSRelationshipDescription", at: 0)
      fields = self.fields(of: relationship)
    default:
      classes.insert("NSFetchedPropertyDescription", at: 0)
      let template: FetchTemplate? = (property as? NSFetchedPropertyDescription)?.template
      fields["NSFetchRequest"] = template.flatMap { request($0, among: entities) }
      fields["_NSFetchRequestEntityName"] = string(template?.entityName)
      isReadOnly = true
    }
    let tests: [(PropertyList, PropertyList)] = property.validationPredicates.enumerated()
      .compactMap { index, test in
        let warning: String = property.validationWarnings.dropFirst(index).first as? String ?? ""
        return predicate(test).map { ($0, string(warning)) }
      }
    let isOrdered: Bool = (property as? NSRelationshipDescription)?.isOrdered ?? false
    let bits: [(isSet: Bool, bit: Int64)] = [
      (property.isOptional, 2), (isReadOnly, 4), (property.isTransient, 8), (isOrdered, 1024),
    ]
    let common: [String: PropertyList?] = [
      "NSPropertyName": string(property.name),
      "NSEntity": reference(to: entity),
      "NSIsOptional": flag(property.isOptional),
      "NSIsTransient": flag(property.isTransient),
      "NSIsReadOnly": flag(isReadOnly),
      "_P": .integer(bits.filter(\.isSet).map(\.bit).reduce(241, |)),
      "NSRenamingIdentifier": string(property.renamingIdentifier),
      "NSVersionHashModifier": property.versionHashModifier.map(string),
      "NSUserInfo": property.userInfo?.isEmpty == false ? userInfo(property.userInfo) : nil,
      "NSValidationPredicates": tests.isEmpty ? nil : array(tests.map(\.0)),
      "NSValidationWarnings": tests.isEmpty ? nil : array(tests.map(\.1)),
    ]
    return object(
      classes, for: property.owner === entity ? property : nil, common.merging(fields) { $1 })
  }

  private func fields(of attribute: NSAttributeDescription) -> [String: PropertyList?] {
    var flags: AttributeFlags = []
    if attribute.allowsExternalBinaryDataStorage { flags.insert(.externalStorage) }
    if attribute.preservesValueInHistoryOnDeletion { flags.insert(.preservedInHistory) }
    let initial: PropertyList? =
      if let url = attribute.defaultValue as? URL {
        self.url(url)
      } else {
        [.transformableAttributeType, .compositeAttributeType].contains(attribute.attributeType)
          ? nil : value(Value(attribute.defaultValue))
      }
    return [
      "NSAttributeType": .integer(Int64(attribute.attributeType.rawValue)),
      "NSAttributeValueClassName": string(attribute.attributeValueClassName),
      "NSDefaultValue": initial ?? Self.null,
      "NSValueTransformerName": string(attribute.valueTransformerName),
      "NSFlagsKey": .integer(Int64(flags.rawValue)),
    ]
  }

  private func fields(of relationship: NSRelationshipDescription) -> [String: PropertyList?] {
    [
      "NSDestinationEntity": reference(to: relationship.destinationEntity),
      "_NSDestinationEntityName": string(relationship.destinationEntity?.name),
      "NSInverseRelationship": reference(to: relationship.inverseRelationship),
      "_NSInverseRelationshipName": string(relationship.inverseRelationship?.name),
      "NSMinCount": .integer(Int64(relationship.minCount)),
      "NSMaxCount": .integer(Int64(relationship.maxCount)),
      "NSDeleteRule": .integer(Int64(relationship.deleteRule.rawValue)),
      "NSIsOrdered": flag(relationship.isOrdered),
    ]
  }

  private func add(_ index: NSFetchIndexDescription) -> PropertyList {
    let elements: [PropertyList] = index.elements.map { element in
      object(
        ["NSFetchIndexElementDescription"],
        [
          "NSPropertyName": string(element.propertyName), "NSAscending": .bool(element.isAscending),
          "NSFetchIndexElementType": .integer(Int64(element.collationType.rawValue)),
          "NSFetchIndexDescription": reference(to: index),
          "NSProperty": element.isOnExpression ? add(expressionOf: element) : nil,
        ])
    }
    return object(
      ["NSFetchIndexDescription"], for: index,
      [
        "NSIndexName": string(index.name), "NSIndexElements": array(elements),
        "NSEntity": reference(to: index.entity),
        "NSPartialIndexPredicate": index.partialIndexPredicate.flatMap(predicate) ?? Self.null,
      ])
  }

  private func add(expressionOf element: NSFetchIndexElementDescription) -> PropertyList {
    object(
      ["NSExpressionDescription", "NSPropertyDescription"],
      [
        "NSPropertyName": string(element.propertyName),
        "NSExpression": element.expression.flatMap(expression) ?? Self.null,
      ])
  }

  private func table(of entities: [NSEntityDescription]) -> PropertyList {
    dictionary(entities.map { ($0.name ?? "", reference(to: $0)) })
  }

  private func userInfo(_ entries: [AnyHashable: Any]?) -> PropertyList {
    dictionary(
      (entries ?? [:]).map { ($0.key.description, Value($0.value)) }.sorted { $0.0 < $1.0 }
        .compactMap { key, entry in value(entry).map { (key, $0) } })
  }

  /// A flag is left out when it is false.
  private func flag(_ isSet: Bool) -> PropertyList? {
    isSet ? .bool(true) : nil
  }
}
