import Foundation
import Pith

/// The values that some properties must have.
package typealias Criteria = KeyValuePairs<String, Any>

/// One operation's view of the store. It is valid only inside `PersistenceController.read` or
/// `write`, on that call's queue.
package final class Session {
  enum Purpose {
    case reading(CountCache)
    case writing
    /// Changes are made, to see what comes of them, and never saved.
    case rehearsing
  }

  /// Roughly the bytes that a changed object takes, beside its text and pictures.
  static let objectWeight: Int = 2000
  /// How many bytes of unsaved changes are let pile up.
  private static let weightLimit: Int = 8 << 20

  let context: NSManagedObjectContext
  let purpose: Purpose
  /// Objects that were looked up by id; an import asks for the same list on every row.
  private var known: [UUID: NSManagedObject] = [:]
  private var unsavedWeight: Int = 0

  init(context: NSManagedObjectContext, for purpose: Purpose) {
    self.context = context
    self.purpose = purpose
  }

  // MARK: Long operations

  /// Counts the memory that a change holds until it is saved.
  func addWeight(_ bytes: Int) {
    unsavedWeight += bytes
  }

  /// A long operation calls this between entries, so that its memory does not grow.
  func saveIfHeavy() throws {
    if unsavedWeight >= Self.weightLimit { try saveSoFar() }
  }

  /// Moves the changes so far out of memory. They still stand or fall with the whole operation.
  func saveSoFar() throws {
    guard case .writing = purpose else { return }
    try context.saveOrFailTransaction()
    (known, unsavedWeight) = ([:], 0)
    context.refreshAllObjects()
  }

  // MARK: Finding objects

  static func request<Object: NSManagedObject>(matching criteria: Criteria) -> NSFetchRequest<
    Object
  > {
    let request = NSFetchRequest<Object>(entityName: Object.entityName)
    guard !criteria.isEmpty else { return request }
    let format = criteria.reduce(into: "") { format, criterion in
      if !format.isEmpty { format += " AND " }
      format += criterion.key
      format += " == %@"
    }
    request.predicate = NSPredicate(format: format, argumentArray: criteria.map(\.value))
    return request
  }

  func first<Object: NSManagedObject>(matching criteria: Criteria) throws -> Object? {
    try context.fetch(Self.request(matching: criteria) as NSFetchRequest<Object>).first
  }

  /// Throws `Refusal.notFound`.
  func object<Row: Entry>(_ type: Row.Type, _ id: UUID) throws -> Row.Object {
    guard let object = try objectIfPresent(type, id) else { throw Refusal.notFound(Row.kind.noun) }
    return object
  }

  func objectIfPresent<Row: Entry>(_ type: Row.Type, _ id: UUID) throws -> Row.Object? {
    if let object = known[id] as? Row.Object, !object.isDeleted { return object }
    guard let object: Row.Object = try first(matching: ["id": id]), !object.isSetAside else {
      return nil
    }
    if known.count >= 1000 { known = [:] }
    known[id] = object
    return object
  }

  /// The id, if there is such an entry. Throws `Refusal.notFound`.
  @discardableResult
  package func existing<Row: Entry>(_ type: Row.Type, _ id: UUID) throws -> UUID {
    try object(type, id).entryID
  }

  /// The list that a field refers to. Throws `Refusal.invalid` if there is none.
  func parent<Row: Entry>(_ type: Row.Type, _ id: UUID, field: String) throws -> Row.Object {
    do {
      return try object(type, id)
    } catch Refusal.notFound {
      throw Refusal.invalid(field: field, message: "There is no list with the id \(id)")
    }
  }

  /// The stored entry that this one would duplicate.
  func twin<Row: Entry>(of entry: Row) throws -> Row.Object? {
    try entry.twin(in: self)
  }
}

extension NSManagedObject {
  /// Each generated class is named after its entity.
  static var entityName: String { _typeName(self, qualified: false) }
}
