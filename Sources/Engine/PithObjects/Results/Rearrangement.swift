import Foundation
import PithPredicates

/// The way from a results controller's sections to those after an update.
///
/// An edit or two is the usual case, so the objects that merely shift are told by address alone.
struct Rearrangement {
  /// One step from an older arrangement to a newer one.
  enum Change {
    case section(SectionedResults.Section, index: Int, NSFetchedResultsChangeType)
    case object(NSManagedObject, NSFetchedResultsChangeType, from: IndexPath?, to: IndexPath?)

    /// What the change does to a list of the IDs in its section.
    var steps: [CollectionDifference<NSManagedObjectID>.Change] {
      guard case .object(let object, let type, let from, let to) = self, type != .update else {
        return []
      }
      let objectID = object.objectID
      return [
        from.map { .remove(offset: $0.row, element: objectID, associatedWith: to?.row) },
        to.map { .insert(offset: $0.row, element: objectID, associatedWith: from?.row) },
      ].compactMap(\.self)
    }
  }

  let new: SectionedResults
  private let old: SectionedResults
  /// For each of the new objects, whether it has changed itself, and its position among the old.
  private let isChanged: [Bool]
  private let origins: [Int?]
  /// The positions of the old objects that are no results any more.
  private let departures: [Int]

  init(
    from old: SectionedResults, to objects: [NSManagedObject], after update: ResultsTracker.Update,
    sectionName: ((NSManagedObject) -> String)?
  ) {
    let addresses = objects.addresses
    let isChanged = addresses.map(update.changed.contains)
    let (origins, departures) = Self.match(
      addresses, with: old.objects.addresses, isChanged: isChanged)
    (self.old, self.isChanged, self.origins, self.departures) = (
      old, isChanged, origins, departures
    )
    new = SectionedResults(
      objects,
      sectionName: sectionName.map { name in
        { position in
          guard !update.isRefetch, !isChanged[position], let origin = origins[position] else {
            return name(objects[position])
          }
          return old.sections[old.places[origin].section].name
        }
      })
  }

  /// Goes through both lists in step. Only what is out of step is looked up in a table.
  private static func match(_ new: [QuickKey], with old: [QuickKey], isChanged: [Bool])
    -> (origins: [Int?], departures: [Int])
  {
    var origins = [Int?](repeating: nil, count: new.count)
    var (passedOver, next) = ([QuickKey: Int](), 0)
    func passOver(until address: QuickKey?) {
      while next < old.count, old[next] != address {
        passedOver[old[next]] = next
        next += 1
      }
    }
    for position in new.indices where !isChanged[position] {
      passOver(until: new[position])
      guard next < old.count else { break }
      origins[position] = next
      next += 1
    }
    passOver(until: nil)
    for position in new.indices where origins[position] == nil {
      origins[position] = passedOver.removeValue(forKey: new[position])
    }
    return (origins, Array(passedOver.values))
  }

  /// Section changes, then object changes. An object that merely shifts has none.
  var changes: [Change] {
    var changes: [Change] = []
    var formerIndexes = Dictionary(uniqueKeysWithValues: zip(old.sections.map(\.name), 0...))
    for step in new.sections.map(\.name).difference(from: old.sections.map(\.name)) {
      switch step {
      case .remove(let index, let name, _):
        changes.append(.section(.init(name: name, members: []), index: index, .delete))
        formerIndexes[name] = nil
      case .insert(let index, _, _):
        changes.append(.section(new.sections[index], index: index, .insert))
      }
    }
    for position in departures.sorted(by: { old.places[$0] < old.places[$1] }) {
      changes.append(
        .object(old.objects[position], .delete, from: IndexPath(old.places[position]), to: nil))
    }
    var positions = [[Int]](repeating: [], count: new.sections.count)
    for (position, place) in new.places.enumerated() { positions[place.section].append(position) }
    for (section, positions) in zip(new.sections, positions) {
      changes += self.changes(at: positions, inSectionThatWas: formerIndexes[section.name])
    }
    return changes
  }

  /// The changes among one section's objects. `formerIndex` is nil if the section is new or has moved.
  private func changes(at positions: [Int], inSectionThatWas formerIndex: Int?) -> [Change] {
    let oldPlaces = old.places
    let oldRows = positions.map { position in
      origins[position].flatMap { oldPlaces[$0].section == formerIndex ? oldPlaces[$0].row : nil }
    }
    let stays = Self.staying(oldRows, isChanged: positions.map { isChanged[$0] })
    return zip(positions, stays).filter { !$1 || isChanged[$0] }.map { position, stays in
      let from = origins[position].map { IndexPath(oldPlaces[$0]) }
      let type: NSFetchedResultsChangeType = from == nil ? .insert : stays ? .update : .move
      return .object(new.objects[position], type, from: from, to: IndexPath(new.places[position]))
    }
  }

  /// Which objects keep their order. Unchanged ones have first claim, so the edited one moves.
  private static func staying(_ oldRows: [Int?], isChanged: [Bool]) -> [Bool] {
    var stays: [Bool] = oldRows.map { _ in false }
    var last: Int = -1
    for case (let index, let row?) in oldRows.enumerated() where !isChanged[index] && row > last {
      stays[index] = true
      last = row
    }
    var next: Int = .max
    var ceilings: [Int] = oldRows.map { _ in .max }
    for index in oldRows.indices.reversed() {
      ceilings[index] = next
      if stays[index] { next = oldRows[index] ?? next }
    }
    last = -1
    for case (let index, let row?) in oldRows.enumerated() where row > last && row < ceilings[index]
    {
      stays[index] = true
      last = row
    }
    return stays
  }
}
