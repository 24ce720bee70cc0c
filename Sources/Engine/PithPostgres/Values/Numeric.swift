import PithPredicates

/// The binary form of `numeric`: four words, and then the digits in groups of four.
///
/// The words are the number of groups, the first group's power of 10,000, the sign, and how many
/// decimal places to show.
enum Numeric {
  private static let negative: UInt16 = 0x4000
  private static let infinities: [UInt16: Double] = [0xD000: .infinity, 0xF000: -.infinity]
  /// More groups do not fit in a significand, and are far more than a double tells apart.
  private static let groupLimit: Int = 9

  /// - Parameter number: An integer, or a double other than NaN.
  static func words(of number: Value) -> [UInt16] {
    guard case .real(let real) = number else {
      return words(of: DecimalDigits(number.wholeNumber ?? 0))
    }
    return DecimalDigits(real).map(words) ?? [0, 0, infinities.first { $1 == real }?.key ?? 0, 0]
  }

  private static func words(of digits: DecimalDigits) -> [UInt16] {
    // Zeros at the end put the point between two groups.
    var rest = digits.significand * [1, 10, 100, 1000][digits.exponent & 3]
    var groups: [UInt16] = []
    while rest > 0 {
      groups.append(UInt16(rest % 10_000))
      rest /= 10_000
    }
    return [
      UInt16(groups.count), UInt16(truncatingIfNeeded: groups.count - 1 + digits.exponent >> 2),
      digits.isNegative ? negative : 0, UInt16(max(0, -digits.exponent)),
    ] + groups.reversed()
  }

  /// An integer if the number is one that fits, or else the nearest double.
  static func value(of bytes: UnsafeRawBufferPointer) -> Value {
    func word(_ place: Int) -> UInt16 { bytes.bigEndian(UInt16.self, at: 2 * place) }
    guard word(2) == 0 || word(2) == negative else {
      return infinities[word(2)].map(Value.real) ?? .null
    }
    let count = min(Int(word(0)), groupLimit)
    return DecimalDigits(
      isNegative: word(2) == negative,
      significand: (4..<4 + count).reduce(0) { $0 * 10_000 + UInt128(word($1)) },
      exponent: 4 * (Int(Int16(bitPattern: word(1))) + 1 - count)
    ).value
  }
}
