import Pith
import TestSupport
import Testing

@MainActor struct ReadmeTests {
  private func example() throws -> [Book] {
    // The README's lines begin.
    let container = NSPersistentContainer(name: "Shop")  // Xcode's Shop.xcdatamodeld
    container.persistentStoreDescriptions[0].url = URL(fileURLWithPath: "/dev/null")
    container.loadPersistentStores { _, error in if let error { fatalError("\(error)") } }
    let context = container.viewContext
    let book = Book(context: context)  // a class generated from the model
    book.author = try context.fetchOrCreate(Author.self, matching: ["name": "Émile Zola"])
    try context.save()
    let request = Book.fetchRequest()
    request.predicate = NSPredicate(format: "author.name CONTAINS[cd] %@", "emile")
    let books = try context.fetch(request)
    // The README's lines end.
    return books
  }

  @Test func theExampleWorksAndIsTheOneShown() throws {
    #expect(try example().count == 1)
    let source = try String(contentsOfFile: #filePath, encoding: .utf8)
    let lines = source.split(separator: "\n").drop { !$0.hasSuffix("begin.") }.dropFirst()
      .prefix { !$0.hasSuffix("end.") }.map { $0.dropFirst(4) }
    let readme = URL(fileURLWithPath: #filePath).appendingPathComponent("../../../README.md")
      .standardized
    #expect(try String(contentsOf: readme, encoding: .utf8).contains(lines.joined(separator: "\n")))
  }
}
