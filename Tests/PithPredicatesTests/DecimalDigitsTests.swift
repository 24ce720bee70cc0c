import Foundation
import PithPredicates
import PithTestSupport
import Testing

/// The arithmetic must agree with printing a number and reading it again.
struct DecimalDigitsTests {
  /// Of every length and size, and on each side of each limit.
  private static let numbers: [String] = {
    var random = SeededGenerator(seed: 7)
    let made = (0..<3000).map { _ in
      let digits = (0..<Int.random(in: 1...30, using: &random)).map { _ in
        String(Int.random(in: 0...9, using: &random))
      }
      return "\(digits.joined())e\(Int.random(in: -40...25, using: &random))"
    }
    let edges = [
      "0", "0.1", "19.90", "1e22", "1e23", "1e-22", "1e-23", "999999999999999", "9007199254740993",
      "9223372036854775807", "9223372036854775808", "0.30000000000000004", "1e120", "1e-120",
    ]
    return (made + edges).flatMap { [$0, "-" + $0] }
  }()

  @Test func aDecimalBecomesAnIntegerOrTheNearestDouble() throws {
    for number in Self.numbers {
      let decimal = try #require(Decimal(string: number))
      switch DecimalDigits(decimal).value {
      case .integer(let whole): #expect(whole == Int64(decimal.description))
      case .real(let real): #expect(real == Double(number) && Int64(decimal.description) == nil)
      default: Issue.record("\(number) is no number")
      }
    }
  }

  @Test func aDoubleBecomesItsShortestDigits() throws {
    for real in Self.numbers.compactMap(Double.init) + [1e300, .leastNonzeroMagnitude] {
      let digits = try #require(DecimalDigits(real))
      #expect(digits.decimal == Decimal(string: real.description) && digits.double == real)
    }
    #expect(DecimalDigits(Double.infinity) == nil)
  }
}
