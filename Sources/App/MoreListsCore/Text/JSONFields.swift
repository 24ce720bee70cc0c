import Foundation

/// A JSON object whose values are read by name. A value of the wrong type throws
/// `Refusal.invalid`, naming its field.
package struct JSONFields: Decodable {
  /// Nil for a value that is not an object, which then has no fields.
  private let container: KeyedDecodingContainer<JSONKey>?

  package init(from decoder: any Decoder) {
    container = try? decoder.container(keyedBy: JSONKey.self)
  }

  /// Reads a JSON object; `field` names the whole of it in a refusal.
  package init(parsing data: Data, field: String = "body") throws {
    var cursor = JSONCursor(try ByteSource(data).withoutByteOrderMarks(), field: field)
    self = try cursor.read(JSONFields.self, byteLimit: .max)
    try cursor.finish()
    guard container != nil else {
      throw Refusal.invalid(field: field, message: "The \(field) must be a JSON object")
    }
  }

  var isObject: Bool { container != nil }

  /// The names of the fields that hold something: not null, nor empty text, nor an empty array.
  var filledNames: [String] {
    guard let container else { return [] }
    return container.allKeys.filter { key in
      (try? container.decodeNil(forKey: key)) == false
        && (try? container.decode(String.self, forKey: key)) != ""
        && (try? container.nestedUnkeyedContainer(forKey: key))?.count != 0
    }.map(\.stringValue).sorted()
  }

  package func has(_ field: String) -> Bool {
    container?.contains(JSONKey(stringValue: field)) == true
  }

  /// Whether it is there, and not null.
  func isSet(_ field: String) -> Bool {
    has(field) && (try? container?.decodeNil(forKey: JSONKey(stringValue: field))) == false
  }

  /// The value, or nil if it is absent or null.
  package func value<Value: Decodable>(_ field: String, expecting expectation: String) throws
    -> Value?
  {
    guard has(field) else { return nil }
    do {
      return try container?.decodeIfPresent(Value.self, forKey: JSONKey(stringValue: field))
    } catch {
      throw Refusal.invalid(field: field, message: "\(field) must be \(expectation)")
    }
  }

  /// The text, or nil if it is absent. Null is empty text.
  package func text(_ field: String) throws -> String? {
    has(field) ? try value(field, expecting: "text") ?? "" : nil
  }

  package func flag(_ field: String) throws -> Bool? {
    try value(field, expecting: "true or false")
  }

  func moment(_ field: String) throws -> Moment? {
    try text(field).map { try Moment(parsing: $0, field: field) }
  }

  /// All the fields.
  package func json() throws -> JSON {
    let keys = container?.allKeys.map(\.stringValue) ?? []
    let values = try keys.map { try value($0, expecting: "a JSON value") ?? JSON.null }
    return .object(Dictionary(zip(keys, values)) { $1 })
  }

  /// The value at a path of nested objects, if it is there and of this type.
  package func find<Value: Decodable>(_ path: String...) -> Value? {
    let owner: JSONFields? = path.dropLast().reduce(self as JSONFields?) {
      try? $0?.value($1, expecting: "")
    }
    return path.last.flatMap { try? owner?.value($0, expecting: "") }
  }
}

/// Any key of a JSON object.
private struct JSONKey: CodingKey {
  let stringValue: String
  var intValue: Int? { nil }

  init(stringValue: String) { self.stringValue = stringValue }
  init?(intValue: Int) { nil }
}
