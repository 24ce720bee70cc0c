import Pith

/// Writes a store's history as it is read, so that any length takes the same memory.
protocol HistoryPrinter {
  func print(_ transaction: HistoryTransaction, of history: any HistoryReader, schema: Schema)
    throws
  func finish() throws
}

/// A line for each transaction, with the numbers of its changes.
struct HistoryTable: HistoryPrinter {
  private let table: Table

  init(to output: Output) {
    table = Table(["Number", "Date", "Author", "Inserted", "Updated", "Deleted"], to: output)
  }

  func print(_ transaction: HistoryTransaction, of history: any HistoryReader, schema: Schema)
    throws
  {
    var counts: [HistoryChange.Kind: Int] = [:]
    try history.changes(in: transaction.number) { change in
      counts[change.kind, default: 0] += 1
      return true
    }
    try table.add(
      [String(transaction.number), transaction.date.ISO8601Format(), transaction.author.name ?? ""]
        + [.insert, .update, .delete].map { String(counts[$0] ?? 0) })
  }

  func finish() throws {
    try table.finish()
  }
}

/// `{"transactions": […]}`, with a line for each change.
final class JSONHistoryPrinter: HistoryPrinter {
  private struct Change: Encodable {
    let entity: String
    let type: String
    let row: Int64
    let properties: [String]?
  }

  private let output: Output
  private let encoder: JSONEncoder = JSONEncoder()
  private var separator: String = ""

  init(to output: Output) throws {
    self.output = output
    encoder.outputFormatting = [.sortedKeys, .withoutEscapingSlashes]
    try output.write(#"{"transactions": ["#)
  }

  func print(_ transaction: HistoryTransaction, of history: any HistoryReader, schema: Schema)
    throws
  {
    let fields: KeyValuePairs<String, any Encodable> = [
      "number": transaction.number, "date": transaction.date.ISO8601Format(),
      "author": transaction.author.name, "context": transaction.author.contextName,
      "process": transaction.processID,
    ]
    let heading = try fields.map { #""\#($0)": \#(try json($1)), "# }.joined()
    try output.write(#"\#(separator)\#n  {\#(heading)"changes": ["#)
    separator = ""
    try history.changes(in: transaction.number) { change in
      let described = Change(
        entity: schema[change.key.entity].name, type: "\(change.kind)", row: change.key.id,
        properties: change.updatedProperties?.filter { !$0.isHidden }.map(\.name).sorted())
      try output.write("\(separator)\n    \(try json(described))")
      separator = ","
      return true
    }
    try output.write("]}")
    separator = ","
  }

  func finish() throws {
    try output.line("\n]}")
  }

  private func json(_ value: any Encodable) throws -> String {
    String(decoding: try encoder.encode(value), as: UTF8.self)
  }
}
