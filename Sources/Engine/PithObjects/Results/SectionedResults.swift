import Foundation
import PithPredicates

/// One section of a results controller.
public protocol NSFetchedResultsSectionInfo {
  var name: String { get }
  var indexTitle: String? { get }
  var numberOfObjects: Int { get }
  var objects: [Any]? { get }
}

/// Results grouped by section name, with the sections in the order of their first objects.
final class SectionedResults {
  struct Section: NSFetchedResultsSectionInfo {
    let name: String
    var members: [NSManagedObject]

    var indexTitle: String? { Self.indexTitle(for: name) }
    var numberOfObjects: Int { members.count }
    var objects: [Any]? { members }

    static func indexTitle(for name: String) -> String? { name.first?.uppercased() }
  }

  typealias Place = (section: Int, row: Int)

  /// In the order of the fetch.
  let objects: [NSManagedObject]
  /// Where each of those stands.
  let places: [Place]
  let sections: [Section]
  private lazy var placesByAddress: [QuickKey: Place] = Dictionary(zip(objects.addresses, places)) {
    $1
  }
  /// An array of the members for each type that they have been asked for as.
  private var typedMembers: [ObjectIdentifier: Any] = [:]

  /// - Parameter sectionName: For the object at a position. Without it, the objects form one section,
  ///   even if there are none.
  init(_ objects: [NSManagedObject], sectionName: ((_ position: Int) -> String)?) {
    self.objects = objects
    guard let sectionName else {
      (sections, places) = ([Section(name: "", members: objects)], objects.indices.map { (0, $0) })
      return
    }
    var (sections, indexes, index) = ([Section](), [String: Int](), 0)
    places = objects.indices.map { position in
      let name = sectionName(position)
      if position == 0 || name != sections[index].name { index = indexes[name] ?? sections.count }
      if index == sections.count {
        indexes[name] = index
        sections.append(Section(name: name, members: []))
      }
      sections[index].members.append(objects[position])
      return (index, sections[index].members.count - 1)
    }
    self.sections = sections
  }

  /// The members of one section after another. Only the first call casts them.
  func members<Member>(as type: Member.Type) -> [Member] {
    if let known = typedMembers[ObjectIdentifier(type)] as? [Member] { return known }
    let members = sections.flatMap(\.members).compactMap { $0 as? Member }
    typedMembers[ObjectIdentifier(type)] = members
    return members
  }

  func indexPath(of object: NSManagedObject) -> IndexPath? {
    placesByAddress[QuickKey(object: object)].map(IndexPath.init)
  }
}

extension IndexPath {
  init(_ place: SectionedResults.Place) {
    self.init(indexes: [place.section, place.row])
  }
}
