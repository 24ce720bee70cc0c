// A class in manual mode, in the form that Xcode writes it.

import CoreData
import Foundation

@objc(GardenBed)
public class Bed: NSManagedObject {
  @available(*, unavailable)
  public init() { fatalError("Use init(context:).") }

  @objc private override init(
    entity: NSEntityDescription, insertInto context: NSManagedObjectContext?
  ) {
    super.init(entity: entity, insertInto: context)
  }
}

extension Bed {
  @nonobjc public class func fetchRequest() -> NSFetchRequest<Bed> {
    return NSFetchRequest<Bed>(entityName: "Bed")
  }

  @NSManaged public var name: String?
  @NSManaged public var plants: NSOrderedSet?
  @NSManaged public var tools: NSSet?
}

extension Bed {
  @objc(insertObject:inPlantsAtIndex:)
  @NSManaged public func insertIntoPlants(_ value: Plant, at idx: Int)

  @objc(removeObjectFromPlantsAtIndex:)
  @NSManaged public func removeFromPlants(at idx: Int)

  @objc(insertPlants:atIndexes:)
  @NSManaged public func insertIntoPlants(_ values: [Plant], at indexes: NSIndexSet)

  @objc(removePlantsAtIndexes:)
  @NSManaged public func removeFromPlants(at indexes: NSIndexSet)

  @objc(replaceObjectInPlantsAtIndex:withObject:)
  @NSManaged public func replacePlants(at idx: Int, with value: Plant)

  @objc(replacePlantsAtIndexes:withPlants:)
  @NSManaged public func replacePlants(at indexes: NSIndexSet, with values: [Plant])

  @objc(addPlantsObject:)
  @NSManaged public func addToPlants(_ value: Plant)

  @objc(removePlantsObject:)
  @NSManaged public func removeFromPlants(_ value: Plant)

  @objc(addPlants:)
  @NSManaged public func addToPlants(_ values: NSOrderedSet)

  @objc(removePlants:)
  @NSManaged public func removeFromPlants(_ values: NSOrderedSet)
}

extension Bed: Identifiable {}
