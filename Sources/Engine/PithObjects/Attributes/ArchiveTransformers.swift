import Foundation
import PithModel
import PithPredicates

/// Stores values as keyed archives. As in Apple's, its forward direction is from data.
open class NSSecureUnarchiveFromDataTransformer: ValueTransformer {
  /// Override it to let other `NSSecureCoding` classes through.
  open class var allowedTopLevelClasses: [AnyClass] {
    [
      NSArray.self, NSDictionary.self, NSSet.self, NSString.self, NSNumber.self, NSDate.self,
      NSData.self, NSURL.self, NSUUID.self, NSNull.self,
    ]
  }

  open override func transformedValue(_ value: Any?) -> Any? {
    guard let data = value as? Data else { return nil }
    let classes: [AnyClass] =
      Self.allowedTopLevelClasses + NSSecureUnarchiveFromDataTransformer.allowedTopLevelClasses
    return try? NSKeyedUnarchiver.unarchivedObject(ofClasses: classes, from: data)
  }

  open override func reverseTransformedValue(_ value: Any?) -> Any? {
    value.flatMap { NSKeyedArchiver.data(of: $0, securely: true) }
  }

  override var readsForward: Bool { true }
}

/// Stores any class with `NSCoding`, as Apple's older transformer does.
final class KeyedArchiveTransformer: ValueTransformer {
  override func transformedValue(_ value: Any?) -> Any? {
    guard let data = value as? Data, let reader = try? NSKeyedUnarchiver(forReadingFrom: data)
    else { return nil }
    (reader.requiresSecureCoding, reader.decodingFailurePolicy) = (false, .setErrorAndReturn)
    let root = reader.decodeObject(forKey: NSKeyedArchiveRootObjectKey)
    return reader.error == nil ? root : nil
  }

  override func reverseTransformedValue(_ value: Any?) -> Any? {
    value.flatMap { NSKeyedArchiver.data(of: $0, securely: false) }
  }

  override var readsForward: Bool { true }
}

extension NSKeyedArchiver {
  /// Nil for a value that cannot be archived.
  fileprivate static func data(of value: Any, securely: Bool) -> Data? {
    guard canArchive(value, securely: securely) else { return nil }
    return MixedArchive.data(of: value)
      ?? ArchiveRefusal.catching {
        try? archivedData(withRootObject: value, requiringSecureCoding: securely)
      }
  }

  /// Linux's archiver traps, rather than throws, on a value that it cannot encode.
  private static func canArchive(_ value: Any, securely: Bool) -> Bool {
    let passes = { canArchive($0, securely: securely) }
    return switch value {
    case let array as [Any]: array.allSatisfy(passes)
    case let set as Set<AnyHashable>: set.allSatisfy { passes($0.base) }
    case let table as [AnyHashable: Any]:
      table.allSatisfy { passes($0.key.base) && passes($0.value) }
    case _ where value as AnyObject is any NSSecureCoding: true
    default: !securely && value as AnyObject is any NSCoding
    }
  }
}
