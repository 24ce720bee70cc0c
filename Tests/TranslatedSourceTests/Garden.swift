import CoreData
import Testing

/// An empty store in memory.
struct Garden {
  let container = NSPersistentContainer(name: "Garden")
  var context: NSManagedObjectContext { container.viewContext }

  init() {
    container.persistentStoreDescriptions.first?.url = URL(fileURLWithPath: "/dev/null")
    container.loadPersistentStores { _, error in
      if let error = error as NSError? { Issue.record(error) }
    }
  }
}
