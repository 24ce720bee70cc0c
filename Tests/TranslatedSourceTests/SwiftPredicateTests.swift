import CoreData
import Foundation
import Testing

@MainActor @Suite struct SwiftPredicateTests {
  let garden = Garden()

  /// Checks that a fetch finds what Swift finds, before a save and after it.
  private func check(
    _ predicate: Predicate<Plant>, sourceLocation: SourceLocation = #_sourceLocation
  ) throws {
    let context = garden.context
    let plants = (0..<8).map { number in
      let plant = Plant(name: "", in: context)
      plant.name = [nil, "Fern", "Rose", ""][number % 4]
      if number % 3 > 0 { plant.seeds = number }
      plant.season = number < 3 ? .summer : .spring
      plant.bed = number % 3 == 1 ? nil : Bed(context: context)
      plant.bed?.name = number < 4 ? "North" : nil
      for index in 0..<number % 3 {
        let pest = Pest(context: context)
        pest.name = index == 0 ? "slug" : nil
        plant.pests.insert(pest)
      }
      return plant
    }
    let expected = Set(try plants.filter(predicate.evaluate))
    let request = NSFetchRequest<Plant>(entityName: "Plant")
    request.predicate = NSPredicate(predicate)
    #expect((1..<8).contains(expected.count), sourceLocation: sourceLocation)
    #expect(try Set(context.fetch(request)) == expected, sourceLocation: sourceLocation)
    try context.save()
    #expect(try Set(context.fetch(request)) == expected, sourceLocation: sourceLocation)
    plants.forEach(context.delete)
    try context.save()
  }

  @Test func nilBehavesAsInSwift() throws {
    try check(#Predicate { $0.name != "Fern" })
    try check(#Predicate { $0.name == nil })
    try check(#Predicate { $0.bed?.name == nil })
    try check(#Predicate { $0.name != $0.bed?.name })
    try check(#Predicate { ($0.name ?? "Rose") > "G" })
    try check(#Predicate { $0.seeds == 0 })
  }

  @Test func numbersAndCapturedValues() throws {
    let (wanted, range, season) = ([1, 2, 7], 2..<5, Season.summer)
    try check(#Predicate { wanted.contains($0.seeds) })
    try check(#Predicate { range.contains($0.seeds) })
    try check(#Predicate { $0.seeds / 2 == wanted.count })
    try check(#Predicate { !($0.seeds % 2 == 1) })
    try check(#Predicate { $0.season == season })
    try check(#Predicate { $0.season.rawValue < 1 })
  }

  @Test func stringsAndRelationships() throws {
    try check(#Predicate { $0.name?.contains("er") == true })
    try check(#Predicate { $0.name?.starts(with: "") ?? false })
    try check(#Predicate { $0.name?.isEmpty == true })
    try check(#Predicate { $0.pests.isEmpty })
    try check(#Predicate { $0.pests.count == 2 })
    try check(#Predicate { $0.pests.contains { $0.name == nil } })
    try check(#Predicate { $0.pests.allSatisfy { $0.name == "slug" } })
  }

  @Test func aPlainTestStaysSimpleEnoughForAnIndex() {
    #expect(
      NSPredicate(#Predicate<Plant> { $0.seeds == 3 })?.predicateFormat
        == "seeds != nil AND seeds == 3")
  }

  @Test func whatAStoreCannotDoGivesNil() {
    struct Plain { let size: Int }
    #expect(NSPredicate(#Predicate<Plain> { $0.size > 1 }) == nil)
    #expect(NSPredicate(#Predicate<Plant> { $0.isFault }) == nil)
    #expect(NSPredicate(#Predicate<Plant> { $0.initial == "F" }) == nil)
  }

  @Test func sortDescriptorsConvert() {
    let descriptor = NSSortDescriptor(SortDescriptor(\Plant.bed?.name, order: .reverse))
    #expect(descriptor == NSSortDescriptor(key: "bed.name", ascending: false))
  }
}
