import Foundation
import PithModel
import PithPredicates
import PithStore

extension Value {
  /// Nil unless there are 16 bytes.
  package init?(uuidBytes bytes: UnsafeRawBufferPointer) {
    guard bytes.count == 16 else { return nil }
    self = .uuid(UUID(uuid: bytes.loadUnaligned(as: uuid_t.self)))
  }

  /// A value from a database as an attribute of this type, or nil if it cannot be one.
  package func decoded(as type: NSAttributeType) -> Value? {
    switch (type, self) {
    case (.UUIDAttributeType, .data(let data)): data.withUnsafeBytes(Value.init(uuidBytes:))
    case (.transformableAttributeType, .data), (.undefinedAttributeType, _): self
    default: stored(as: type)
    }
  }

  package var text: String? {
    if case .text(let text) = self { text } else { nil }
  }

  package var data: Data? {
    if case .data(let data) = self { data } else { nil }
  }

  /// The length of a text or of data, and 0 for any other value.
  package var byteCount: Int {
    switch self {
    case .text(let text): text.utf8.count
    case .data(let data): data.count
    default: 0
    }
  }

  /// A list of row ids. A database takes them in fastest in ascending order.
  package static func ids(_ ids: [Int64]) -> Value {
    .list(ids.sorted().map(Value.integer))
  }
}

extension RowKey {
  /// The key in the columns `Z_PK, Z_ENT`.
  package init(columns: [Value]) {
    self.init(id: columns[0].wholeNumber ?? 0, entity: Int32(columns[1].wholeNumber ?? 0))
  }
}

extension [RowKey] {
  /// The keys of each entity, in the order of the entities' numbers.
  package var byEntity: [(entity: Int32, keys: [RowKey])] {
    Dictionary(grouping: self) { QuickKey(Int64($0.entity)) }.values.map { ($0[0].entity, $0) }
      .sorted { $0.0 < $1.0 }
  }
}
