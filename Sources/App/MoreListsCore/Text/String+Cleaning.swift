import Foundation
import Pith

extension String {
  init(scalars: some Sequence<Unicode.Scalar>) {
    self.init(UnicodeScalarView(scalars))
  }

  /// The text, or nil if it is empty.
  package var unlessEmpty: String? { isEmpty ? nil : self }

  var trimmed: String {
    guard unicodeScalars.first?.isWhiteSpace == true || unicodeScalars.last?.isWhiteSpace == true
    else { return self }
    var scalars: Substring.UnicodeScalarView = unicodeScalars.drop(while: \.isWhiteSpace)
    while scalars.last?.isWhiteSpace == true { scalars = scalars.dropLast() }
    return String(scalars)
  }

  /// Whether it is words of visible ASCII with one space between them, which need no cleaning.
  var isTidyASCII: Bool {
    var previous: UInt8 = 0x20
    return allBytes { byte in
      defer { previous = byte }
      return (0x20..<0x7F).contains(byte) && (previous != 0x20 || byte != 0x20)
    } && previous != 0x20
  }

  var collapsingWhiteSpace: String {
    guard !isTidyASCII else { return self }
    return withUnsafeTemporaryAllocation(of: UInt8.self, capacity: utf8.count) { bytes in
      var (count, awaitsSpace) = (0, false)
      func append(_ byte: UInt8) {
        bytes[count] = byte
        count += 1
      }
      for scalar in unicodeScalars {
        if scalar.isWhiteSpace {
          awaitsSpace = count > 0
          continue
        }
        if awaitsSpace { append(0x20) }
        awaitsSpace = false
        UTF8.encode(scalar, into: append)
      }
      return String(decoding: bytes[..<count], as: UTF8.self)
    }
  }

  /// The text with every CRLF and lone CR made LF.
  var withUnixLineEnds: String {
    guard utf8.contains(0x0D) else { return self }
    var bytes: [UInt8] = []
    bytes.reserveCapacity(utf8.count)
    var previous: UInt8 = 0
    for byte in utf8 {
      if byte != 0x0A || previous != 0x0D { bytes.append(byte == 0x0D ? 0x0A : byte) }
      previous = byte
    }
    return String(decoding: bytes, as: UTF8.self)
  }

  /// The text's lines, blank ones included. Line ends must be LF.
  var lines: [String] {
    utf8.split(separator: 0x0A, omittingEmptySubsequences: false).map { String(Substring($0)) }
  }

  /// One trimmed line that may be empty. Throws `Refusal.invalid` if it is too long.
  func validLine(_ field: String) throws -> String {
    try validText(field, limit: Limits.name).printable
  }

  /// One trimmed line with something to see in it.
  func validName(_ field: String) throws -> String {
    if utf8.count <= Limits.name, isTidyASCII { return self }
    let name: String = try validLine(field)
    let isVisible = name.unicodeScalars.contains { !$0.isWhiteSpace && !$0.isDefaultIgnorable }
    guard isVisible else { throw Refusal.invalid(field: field, message: "Insert text") }
    return name
  }

  /// Trimmed text of any number of lines, without control characters.
  func validText(_ field: String, limit: Int = Limits.text) throws -> String {
    guard !isEmpty else { return self }
    guard utf8.count <= limit || unicodeScalars.count <= limit else {
      throw Refusal.invalid(
        field: field, message: "Too long: the limit for \(field) is \(limit.grouped) characters")
    }
    guard !utf8.contains(0) else {
      throw Refusal.invalid(field: field, message: "There is a NUL character in \(field)")
    }
    let text: String = withUnixLineEnds
    guard text.unicodeScalars.contains(where: \.isStrayControl) else { return text.trimmed }
    return String(scalars: text.unicodeScalars.filter { !$0.isStrayControl }).trimmed
  }

  /// Both texts, unless one adds nothing to the other.
  func joined(with other: String, separator: String = "\n\n") -> String {
    if isEmpty { return other }
    let parts: [String] = ([self] + components(separatedBy: separator)).map { Keys($0).name }
    return other.isEmpty || parts.contains(Keys(other).name) ? self : self + separator + other
  }

  /// The text on one line, without the control characters that a terminal would obey.
  var printable: String {
    guard unicodeScalars.contains(where: { $0.value < 0x20 || $0.isStrayControl }) else {
      return self
    }
    return String(
      scalars: unicodeScalars.filter { !$0.isStrayControl }.map { $0.value < 0x20 ? " " : $0 })
  }

  /// The start of the text, in quotes, for a message.
  package var quoted: String {
    "“\(String(scalars: unicodeScalars.prefix(60)).printable)\(unicodeScalars.count > 60 ? "…" : "")”"
  }
}
