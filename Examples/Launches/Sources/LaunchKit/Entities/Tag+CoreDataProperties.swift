import CoreData
import Foundation

extension Tag {
  @nonobjc public class func fetchRequest() -> NSFetchRequest<Tag> {
    return NSFetchRequest<Tag>(entityName: "Tag")
  }

  @NSManaged public var title: String
  @NSManaged public var launches: Set<RocketLaunch>

  /// The tag with this title in lower case, made if there is none yet.
  public static func fetchOrCreateWith(title: String, in context: NSManagedObjectContext) throws
    -> Tag
  {
    let request: NSFetchRequest<Tag> = fetchRequest()
    request.predicate = NSPredicate(format: "%K == %@", #keyPath(Tag.title), title.lowercased())
    if let existing: Tag = try context.fetch(request).first { return existing }
    let tag: Tag = Tag(context: context)
    tag.title = title.lowercased()
    return tag
  }
}

extension Tag: Identifiable {}
