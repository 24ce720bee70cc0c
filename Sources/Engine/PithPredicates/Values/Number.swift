import Foundation

/// A number as SQLite holds it. Booleans, decimals and dates all reduce to one.
enum Number: Hashable, Comparable {
  case integer(Int64)
  case real(Double)

  init?(_ value: Value) {
    switch value {
    case .bool(let flag): self = .integer(flag ? 1 : 0)
    case .integer(let integer): self = .integer(integer)
    case .real(let real), .date(let real): self = .real(real)
    case .decimal(let decimal): self.init(DecimalDigits(decimal).value)
    default: return nil
    }
  }

  var double: Double {
    switch self {
    case .integer(let integer): Double(integer)
    case .real(let real): real
    }
  }

  /// The number as an integer, if that loses nothing.
  var exactInteger: Int64? {
    switch self {
    case .integer(let integer): integer
    case .real(let real): Int64(exactly: real)
    }
  }

  /// The number without its fraction, if that fits.
  var truncated: Int64? {
    exactInteger ?? Int64(exactly: double.rounded(.towardZero))
  }

  static func == (left: Number, right: Number) -> Bool {
    !(left < right) && !(right < left)
  }

  static func < (left: Number, right: Number) -> Bool {
    switch (left.exactInteger, right.exactInteger) {
    case (let left?, let right?): left < right
    // The largest integers round up to 2^63, which is itself out of their range.
    case (.some, nil): left.double <= right.double
    default: left.double < right.double
    }
  }

  func hash(into hasher: inout Hasher) {
    if let exactInteger { hasher.combine(exactInteger) } else { hasher.combine(double) }
  }
}
