// Adds a launch with its tags, then lists every tag: launches "Starship 12" SpaceX Texas

import CoreData
import LaunchKit

let context: NSManagedObjectContext = PersistenceController.shared.container.viewContext

if let name: String = CommandLine.arguments.dropFirst().first {
  let launch: RocketLaunch = RocketLaunch(context: context)
  launch.name = name
  for title in CommandLine.arguments.dropFirst(2) {
    launch.addToTags(try Tag.fetchOrCreateWith(title: title, in: context))
  }
  try context.save()
}

let request: NSFetchRequest<Tag> = Tag.fetchRequest()
request.sortDescriptors = [NSSortDescriptor(keyPath: \Tag.title, ascending: true)]
for tag in try context.fetch(request) {
  print("\(tag.title): \(tag.launches.map(\.name).sorted().joined(separator: ", "))")
}
