import Foundation
import PithPredicates

/// Archives dictionaries and arrays that hold Booleans among other plain values, as parsed JSON does.
///
/// Linux's `NSKeyedArchiver` takes `true` and 1 for one object, and stores both as whichever comes first.
package struct MixedArchive {
  private let archive: KeyedArchive = KeyedArchive()
  private var hasBoolean: Bool = false
  private var hasNumber: Bool = false

  /// Nil for any other value.
  package static func data(of value: Any) -> Data? {
    var mixed = MixedArchive()
    guard let root = mixed.add(value), mixed.hasBoolean, mixed.hasNumber else { return nil }
    return mixed.archive.encoded(root: root)
  }

  private mutating func add(_ value: Any) -> PropertyList? {
    switch value {
    case let table as [String: Any]:
      let entries = table.compactMap { key, value in add(value).map { (key, $0) } }
      return entries.count == table.count ? archive.dictionary(entries) : nil
    case let list as [Any]:
      let members = list.compactMap { add($0) }
      return members.count == list.count ? archive.array(members) : nil
    case let url as URL:
      return archive.url(url)
    case is NSNull:
      return archive.object(["NSNull"], [:])
    default:
      return add(scalar: Value(value))
    }
  }

  private mutating func add(scalar: Value) -> PropertyList? {
    switch scalar {
    case .bool: hasBoolean = true
    case .integer: hasNumber = true
    // A larger one may have been a whole number, which a Double would round.
    case .real(let real) where real.magnitude < 0x1p63: hasNumber = true
    case .text, .data, .date, .uuid: break
    default: return nil
    }
    return archive.value(scalar)
  }
}
