import Foundation

/// A number as a whole significand and a power of ten, which is the way between decimals and doubles.
///
/// `Decimal`'s own conversions miss the nearest number, and printing one takes over a microsecond.
package struct DecimalDigits {
  /// The powers of ten that a double holds exactly.
  private static let powers: [Double] = Array(sequence(first: 1) { $0 < 1e22 ? $0 * 10 : nil })
  /// A double holds every whole number below this.
  private static var exactLimit: Double { 0x1p53 }

  package let isNegative: Bool
  /// It ends in a zero only if the number is whole.
  package private(set) var significand: UInt128
  package private(set) var exponent: Int

  package init(isNegative: Bool, significand: UInt128, exponent: Int) {
    (self.isNegative, self.significand, self.exponent) = (isNegative, significand, exponent)
    while self.exponent < 0, self.significand.isMultiple(of: 10) {
      self.significand /= 10
      self.exponent += 1
    }
  }

  package init(_ whole: Int64) {
    self.init(isNegative: whole < 0, significand: UInt128(whole.magnitude), exponent: 0)
  }

  /// The decimal must not be NaN, which no `Value` holds.
  package init(_ decimal: Decimal) {
    let whole = decimal.significand.magnitude
    let rough = NSDecimalNumber(decimal: whole).doubleValue
    self.init(
      isNegative: decimal.isSignMinus,
      significand: rough < Self.exactLimit
        ? UInt128(UInt64(rough)) : UInt128(whole.description) ?? 0,
      exponent: decimal.exponent)
  }

  /// The fewest digits that give this double back: 0.1, not 0.1000000000000000055. Nil unless it is
  /// finite.
  package init?(_ real: Double) {
    guard real.isFinite else { return nil }
    // No two numbers of 15 digits share a double, so the first that fits is the one.
    for (places, power) in Self.powers.enumerated() {
      let scaled = (real.magnitude * power).rounded()
      guard scaled < 1e15 else { break }
      guard scaled / power == real.magnitude else { continue }
      self.init(isNegative: real < 0, significand: UInt128(UInt64(scaled)), exponent: -places)
      return
    }
    let printed = real.magnitude.description.split(separator: "e")
    let parts = printed[0].split(separator: ".")
    self.init(
      isNegative: real < 0, significand: UInt128(parts.joined()) ?? 0,
      exponent: (printed.dropFirst().first.flatMap { Int($0) } ?? 0)
        - (parts.dropFirst().first?.count ?? 0))
  }

  /// An integer if the number is one that fits, or else the nearest double.
  package var value: Value {
    whole.map(Value.integer) ?? .real(double)
  }

  /// Nil if the number is too large or too small for one.
  package var decimal: Decimal? {
    guard exponent.magnitude <= 100, let short = UInt64(exactly: significand) else {
      return Decimal(string: "\(isNegative ? "-" : "")\(significand)e\(exponent)")
    }
    return Decimal(
      sign: isNegative ? .minus : .plus, exponent: exponent,
      significand: Decimal(short))
  }

  package var double: Double {
    let (scaled, places) = (Double(UInt64(clamping: significand)), Int(exponent.magnitude))
    // If both are exact, the one operation rounds correctly.
    let magnitude =
      scaled < Self.exactLimit && places < Self.powers.count
      ? (exponent < 0 ? scaled / Self.powers[places] : scaled * Self.powers[places])
      : Double("\(significand)e\(exponent)") ?? 0
    return isNegative ? -magnitude : magnitude
  }

  private var whole: Int64? {
    guard (0..<19).contains(exponent), significand <= 1 << 63 else {
      return significand == 0 ? 0 : nil
    }
    let magnitude = Int128(significand) * Int128(Int64(Self.powers[exponent]))
    return Int64(exactly: isNegative ? -magnitude : magnitude)
  }
}
