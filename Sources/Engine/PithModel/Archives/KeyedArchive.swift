import Foundation
import PithPredicates

/// A keyed archive being written, in the layout of Apple's `NSKeyedArchiver`.
///
/// Each method adds an object and returns the reference to it.
final class KeyedArchive {
  static let null: PropertyList = .reference(0)

  private var objects: [PropertyList] = [.string("$null")]
  private var shared: [PropertyList: PropertyList] = [:]
  private var reserved: [ObjectIdentifier: Int] = [:]

  func encoded(root: PropertyList) -> Data {
    PropertyList.dictionary([
      "$archiver": .string("NSKeyedArchiver"), "$version": .integer(100_000),
      "$top": .dictionary(["root": root]), "$objects": .array(objects),
    ]).encoded
  }

  /// The reference that an object has or will have, which lets cycles be written without recursion.
  func reference(to object: AnyObject?) -> PropertyList {
    object.map { .reference(index(of: $0)) } ?? Self.null
  }

  /// Adds an object of the first class. The others are its superclasses below `NSObject`.
  @discardableResult
  func object(_ classes: [String], for source: AnyObject? = nil, _ fields: [String: PropertyList?])
    -> PropertyList
  {
    var contents: [String: PropertyList] = fields.compactMapValues(\.self)
    contents["$class"] = share(
      .dictionary([
        "$classname": .string(classes[0]),
        "$classes": .array((classes + ["NSObject"]).map(PropertyList.string)),
      ]))
    guard let source else { return add(.dictionary(contents)) }
    let place: Int = index(of: source)
    objects[place] = .dictionary(contents)
    return .reference(place)
  }

  func string(_ text: String?) -> PropertyList {
    text.map { share(.string($0)) } ?? Self.null
  }

  func url(_ url: URL) -> PropertyList {
    object(["NSURL"], ["NS.base": Self.null, "NS.relative": string(url.absoluteString)])
  }

  func array(_ members: [PropertyList]) -> PropertyList {
    object(["NSArray"], ["NS.objects": .array(members)])
  }

  func set(_ members: [PropertyList]) -> PropertyList {
    object(["NSSet"], ["NS.objects": .array(members)])
  }

  func dictionary(_ entries: [(key: String, value: PropertyList)]) -> PropertyList {
    object(
      ["NSMutableDictionary", "NSDictionary"],
      [
        "NS.keys": .array(entries.map { string($0.key) }),
        "NS.objects": .array(entries.map(\.value)),
      ])
  }

  /// Nil for a value that has no archived form, such as an object of the app's own.
  func value(_ value: Value) -> PropertyList? {
    switch value {
    case .null: return Self.null
    case .bool(let flag): return share(.bool(flag))
    case .integer(let number): return share(.integer(number))
    case .real(let number): return add(.real(number))
    case .text(let text): return string(text)
    case .data(let data): return add(.data(data))
    case .date(let seconds): return object(["NSDate"], ["NS.time": .real(seconds)])
    case .uuid(let uuid):
      return object(
        ["NSUUID"], ["NS.uuidbytes": .data(withUnsafeBytes(of: uuid.uuid) { Data($0) })])
    case .decimal(let number): return decimal(number)
    case .list(let members):
      let items: [PropertyList] = members.compactMap(self.value)
      return items.count == members.count ? array(items) : nil
    case .row, .object, .opaque: return nil
    }
  }

  private func decimal(_ number: Decimal) -> PropertyList {
    let digits: UInt128 = UInt128(number.significand.magnitude.description) ?? 0
    return object(
      ["NSDecimalNumberPlaceholder", "NSDecimalNumber", "NSNumber", "NSValue"],
      [
        "NS.mantissa": .data(withUnsafeBytes(of: digits.littleEndian) { Data($0) }),
        "NS.length": .integer(Int64((128 - digits.leadingZeroBitCount + 15) / 16)),
        "NS.exponent": .integer(Int64(number.exponent)), "NS.negative": .bool(number < 0),
        "NS.compact": .bool(true), "NS.mantissa.bo": .integer(1),
      ])
  }

  private func index(of object: AnyObject) -> Int {
    if let known: Int = reserved[ObjectIdentifier(object)] { return known }
    reserved[ObjectIdentifier(object)] = objects.count
    objects.append(objects[0])
    return objects.count - 1
  }

  private func add(_ object: PropertyList) -> PropertyList {
    objects.append(object)
    return .reference(objects.count - 1)
  }

  private func share(_ object: PropertyList) -> PropertyList {
    let reference: PropertyList = shared[object] ?? add(object)
    shared[object] = reference
    return reference
  }
}
