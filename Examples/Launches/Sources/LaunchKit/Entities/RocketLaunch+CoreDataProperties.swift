import CoreData
import Foundation

extension RocketLaunch {
  @nonobjc public class func fetchRequest() -> NSFetchRequest<RocketLaunch> {
    return NSFetchRequest<RocketLaunch>(entityName: "RocketLaunch")
  }

  @NSManaged public var name: String
  @NSManaged public var launchDate: Date?
  @NSManaged public var isViewed: Bool
  @NSManaged public var tags: Set<Tag>

  @objc(addTagsObject:)
  @NSManaged public func addToTags(_ value: Tag)

  @objc(removeTagsObject:)
  @NSManaged public func removeFromTags(_ value: Tag)

  /// The launches after a date, soonest first.
  public static func upcoming(after date: Date) -> NSFetchRequest<RocketLaunch> {
    let request: NSFetchRequest<RocketLaunch> = fetchRequest()
    request.predicate = NSPredicate(
      format: "%K > %@", #keyPath(RocketLaunch.launchDate), date as NSDate)
    request.sortDescriptors = [NSSortDescriptor(keyPath: \RocketLaunch.launchDate, ascending: true)]
    return request
  }
}

extension RocketLaunch: Identifiable {}
