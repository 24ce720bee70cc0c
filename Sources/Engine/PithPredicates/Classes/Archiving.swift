import Foundation
import Synchronization

/// A class that an archive gives back whole, where `NSCoding` would have it initialize itself.
///
/// That initializer would be `required`, and so a duty of every subclass that programs have written.
public protocol DecodedWhole: NSSecureCoding {
  /// The object that `encode(with:)` wrote, or nil if the archive is damaged.
  static func decoded(from coder: NSCoder) -> NSObject?
}

extension DecodedWhole {
  public static var supportsSecureCoding: Bool { true }

  /// Nil for a subclass of the program's own.
  public init?(coder: NSCoder) {
    guard let decoded = Self.decoded(from: coder) as? Self else { return nil }
    self = decoded
  }
}

/// What a predicate or a sort does when it is to be archived, but holds a closure or an object.
///
/// Linux's archiver cannot be told of a failure, so a refusal traps, except inside `catching`.
package final class ArchiveRefusal: Sendable {
  @TaskLocal private static var current: ArchiveRefusal?

  private let isRaised: Atomic<Bool> = Atomic(false)

  /// The archive, or nil if anything in it has refused, however deep.
  package static func catching(_ archive: () -> Data?) -> Data? {
    let refusal = ArchiveRefusal()
    let data = $current.withValue(refusal, operation: archive)
    return refusal.isRaised.load(ordering: .relaxed) ? nil : data
  }

  static func raise(_ reason: String) {
    guard let current else { preconditionFailure(reason) }
    current.isRaised.store(true, ordering: .relaxed)
  }
}

extension NSPredicate: DecodedWhole {
  /// Traps if the predicate holds a block or an object.
  public func encode(with coder: NSCoder) { encodeParts(with: coder) }

  public static func decoded(from coder: NSCoder) -> NSObject? { decodeParts(from: coder) }
}

extension NSExpression: DecodedWhole {
  /// Traps if the expression holds a block or an object.
  public func encode(with coder: NSCoder) {
    coder.encodeFormat(holding: constants) { $0.text(of: term) }
  }

  public static func decoded(from coder: NSCoder) -> NSObject? {
    coder.decodeFormat { try NSExpression(parsing: $0) }
  }
}

extension NSCoder {
  package func decodeText(forKey key: String) -> String? {
    decodeObject(of: NSString.self, forKey: key)?.description
  }

  func decodeCode<Code: RawRepresentable<UInt>>(forKey key: String) -> Code? {
    UInt(exactly: decodeInteger(forKey: key)).flatMap(Code.init)
  }

  func encodeFormat(holding constants: [Value], _ print: (FormatPrinter) -> String) {
    let format = print(FormatPrinter(arguments: constants, keepsTypes: true))
    guard constants.allSatisfy(\.isLiteral) else {
      return ArchiveRefusal.raise(
        "\(format) cannot be archived. Put a $variable in place of its block or object.")
    }
    encode(format, forKey: "format")
  }

  func decodeFormat<Parsed>(_ parse: (String) throws -> Parsed) -> Parsed? {
    decodeText(forKey: "format").flatMap { try? parse($0) }
  }
}

extension Value {
  /// Whether a format can spell it.
  fileprivate var isLiteral: Bool {
    switch self {
    case .row, .object, .opaque: false
    case .list(let members): members.allSatisfy(\.isLiteral)
    default: true
    }
  }
}
