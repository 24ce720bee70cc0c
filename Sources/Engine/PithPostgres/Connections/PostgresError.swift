import Foundation
import PithStore

extension NSError {
  /// The `userInfo` key of the server's five-character code.
  private static let stateKey: String = "SQLSTATE"

  /// The server's code for this error, if it comes from the server.
  var sqlState: String? { userInfo[Self.stateKey] as? String }

  /// Whether the server refused a value, as `presuming(_:)` has it do, or lacks a table or a column,
  /// as after a migration. Either way it has taken the transaction back.
  var mayBeWrongPresumption: Bool {
    sqlState.map { $0.hasPrefix("22") || $0.hasPrefix("42") } ?? false
  }

  static func unreachable(_ name: String, _ cause: String) -> NSError {
    .coreData(NSPersistentStoreOperationError, "\(name) cannot be reached: \(sentence(cause))")
  }

  static func damaged(_ name: String, _ cause: String) -> NSError {
    .coreData(CocoaError.fileReadCorruptFile.rawValue, "\(name) is damaged: \(cause).")
  }

  /// The error for a statement that the server has refused.
  static func postgres(state: String, message: String, name: String) -> any Error {
    let (code, words): (Int, String)
    switch state {
    case "23505":
      return WriteConflict.duplicate(message)
    case "40P01":
      // Of two saves that wait for each other, this one gives way, and then tries again alone.
      return WriteConflict.stale
    case "55P03":
      code = NSPersistentStoreTimeoutError
      words = "\(name) is locked by another program. Try again when it has finished."
    case "53100":
      code = CocoaError.fileWriteOutOfSpace.rawValue
      words = "\(name) could not be written because the server's disk is full."
    case "25006", "42501":
      (code, words) = (CocoaError.fileWriteNoPermission.rawValue, "\(name): \(sentence(message))")
    case "XX001", "XX002":
      return damaged(name, message)
    default:
      code = NSPersistentStoreOperationError
      words = "PostgreSQL failed on \(name): \(sentence(message))"
    }
    return coreData(code, words, [stateKey: state])
  }

  /// libpq's text on one line. Each of its lines ends a sentence, unless the next goes on in lower case.
  private static func sentence(_ text: String) -> String {
    text.split(separator: /\n(?!\t[a-z])/).map { line in
      let words = line.split(whereSeparator: \.isWhitespace).joined(separator: " ")
      return words.last.map(".?".contains) == true ? words : words + "."
    }.joined(separator: " ")
  }
}
