import Foundation

/// A command or subcommand: what it accepts, its help, and what it does.
package struct Command: Sendable {
  package typealias Action = @Sendable (Arguments) throws -> Void

  let name: String
  let summary: String
  let details: String?
  let operands: [String]
  let options: [Option]
  let example: String
  let subcommands: [Command]
  let action: Action?

  /// - Parameters:
  ///   - operands: The names of the operands. One in square brackets may be left out.
  ///   - action: Nil for a command that only groups subcommands.
  package init(
    _ name: String, summary: String, details: String? = nil, operands: [String] = [],
    options: [Option] = [], example: String, subcommands: [Command] = [], action: Action? = nil
  ) {
    self.name = name
    self.summary = summary
    self.details = details
    self.operands = operands
    self.options = options
    self.example = example
    self.subcommands = subcommands
    self.action = action
  }

  /// Runs with the process's arguments, then exits.
  package func main() -> Never {
    exit(run(Array(CommandLine.arguments.dropFirst())))
  }

  /// Runs the command and returns its exit status: 0, 1 for a failure, or 2 for wrong usage.
  package func run(_ words: [String]) -> Int32 {
    run(words, path: name)
  }

  private func run(_ words: [String], path: String) -> Int32 {
    if let subcommand: Command = subcommands.first(where: { $0.name == words.first }) {
      return subcommand.run(Array(words.dropFirst()), path: "\(path) \(subcommand.name)")
    }
    do {
      let arguments: Arguments = try Arguments(parsing: words, options: options)
      if arguments.asksForHelp {
        print(help(path: path))
        return 0
      }
      try check(arguments.operands)
      guard let action: Action else { throw UsageError("a command is required") }
      try action(arguments)
      return 0
    } catch let status as ExitStatus {
      return status.code
    } catch let error as UsageError {
      printError("\(path): \(error)\n\(usage(path: path))\nTry '\(path) --help'.")
      return 2
    } catch {
      printError("\(path): \(Self.message(for: error))")
      return 1
    }
  }

  private func check(_ given: [String]) throws {
    if given.count > operands.count {
      if let late: Command = subcommands.first(where: { $0.name == given[operands.count] }) {
        throw UsageError("put '\(late.name)' before the options")
      }
      let kind: String = subcommands.isEmpty ? "unexpected argument" : "unknown command"
      throw UsageError("\(kind) '\(given[operands.count])'")
    }
    if let missing: String = operands.dropFirst(given.count).first, !missing.hasPrefix("[") {
      throw UsageError("\(missing) is required")
    }
  }

  private static func message(for error: any Error) -> String {
    let isLocalized: Bool =
      type(of: error) is NSError.Type || error is any LocalizedError || error is any CustomNSError
    return isLocalized ? error.localizedDescription : String(describing: error)
  }
}

/// Writes a line to standard error, without the password of any URL or connection string in it.
package func printError(_ message: String) {
  // A password may hold anything, but digits and a slash are a port and a path.
  let login = /(\w(?::\/+|\/\/)[^:\/\s]*):(?:(?!\d+\/)[^\n]*\s)?\S*@/
  let message = message.replacing(login) { $0.1 + "@" }
    .replacing(/(?i)(password\s*=(?!=)\s*)(?:'[^']*'|[^&\s]*)/) { $0.1 + "…" }
  try? FileHandle.standardError.write(contentsOf: Data((message + "\n").utf8))
}
