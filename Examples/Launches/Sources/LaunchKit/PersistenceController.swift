import CoreData

public struct PersistenceController {
  public static let shared: PersistenceController = PersistenceController()

  /// Sample data in memory.
  @MainActor public static let preview: PersistenceController = {
    let controller: PersistenceController = PersistenceController(inMemory: true)
    let viewContext: NSManagedObjectContext = controller.container.viewContext
    for (name, creator) in [("Swift", "Chris Lattner"), ("C", "Dennis Ritchie")] {
      let language: ProgrammingLanguage = ProgrammingLanguage(context: viewContext)
      language.name = name
      language.creator = creator
    }
    do {
      try viewContext.save()
    } catch {
      let nsError: NSError = error as NSError
      fatalError("Could not save the samples: \(nsError), \(nsError.userInfo)")
    }
    return controller
  }()

  private static let model: NSManagedObjectModel = {
    let url: URL = Bundle.module.url(forResource: "Launches", withExtension: "momd")!
    return NSManagedObjectModel(contentsOf: url)!
  }()

  public let container: NSPersistentContainer

  public init(inMemory: Bool = false) {
    container = NSPersistentContainer(name: "Launches", managedObjectModel: Self.model)
    if inMemory {
      container.persistentStoreDescriptions.first!.url = URL(fileURLWithPath: "/dev/null")
    }
    container.loadPersistentStores(completionHandler: { _, error in
      if let error = error as NSError? {
        fatalError("Could not open the store: \(error), \(error.userInfo)")
      }
    })
    container.viewContext.automaticallyMergesChangesFromParent = true
  }
}
