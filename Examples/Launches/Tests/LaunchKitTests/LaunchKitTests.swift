import CoreData
import LaunchKit
import Testing

@MainActor struct LaunchKitTests {
  let controller = PersistenceController(inMemory: true)
  var context: NSManagedObjectContext { controller.container.viewContext }

  @Test func thePreviewHasLanguages() throws {
    let request = ProgrammingLanguage.fetchRequest()
    request.sortDescriptors = [
      NSSortDescriptor(keyPath: \ProgrammingLanguage.name, ascending: true)
    ]
    let languages = try PersistenceController.preview.container.viewContext.fetch(request)
    #expect(languages.map(\.name) == ["C", "Swift"])
  }

  @Test func launchesShareATag() throws {
    for (name, title) in [("Starship", "SpaceX"), ("Falcon", "spacex")] {
      let launch = RocketLaunch(context: context)
      launch.name = name
      launch.addToTags(try LaunchKit.Tag.fetchOrCreateWith(title: title, in: context))
    }
    try context.save()
    let tags = try context.fetch(LaunchKit.Tag.fetchRequest())
    #expect(tags.map(\.title) == ["spacex"])
    #expect(tags.first?.launches.map(\.name).sorted() == ["Falcon", "Starship"])
  }

  @Test func aPredicateMacroRunsAsAFetch() throws {
    for (name, title) in [("Starship", "SpaceX"), ("Starliner", "Boeing"), ("Falcon", "SpaceX")] {
      let launch = RocketLaunch(context: context)
      launch.name = name
      launch.addToTags(try LaunchKit.Tag.fetchOrCreateWith(title: title, in: context))
    }
    try context.save()
    let request = RocketLaunch.fetchRequest()
    request.predicate = NSPredicate(
      #Predicate<RocketLaunch> { launch in
        launch.name.starts(with: "Star") && launch.tags.contains { $0.title == "spacex" }
      })
    #expect(try context.fetch(request).map(\.name) == ["Starship"])
  }

  @Test func upcomingLaunchesComeSoonestFirst() throws {
    for (name, seconds) in [("Later", 200.0), ("Past", -100), ("Soon", 100)] {
      let launch = RocketLaunch(context: context)
      launch.name = name
      launch.launchDate = Date(timeIntervalSinceNow: seconds)
    }
    try context.save()
    #expect(
      try context.fetch(RocketLaunch.upcoming(after: Date())).map(\.name) == ["Soon", "Later"])
  }
}
