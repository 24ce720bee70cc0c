internal import CPostgres
import Foundation
import PithStore

/// Where a store is, as libpq's settings. Only `name` is fit to be shown.
struct Address: Sendable {
  private let settings: [String: String]

  init(_ url: URL) throws {
    try self.init(url.absoluteString)
  }

  init(_ text: String) throws {
    // libpq would take the rest of such a password for a host or a database, and then name it.
    let place = text.split(separator: "://", maxSplits: 1).last ?? ""
    let isMisread = place.contains(/^[^?@]*@[^?]*@|^[^\/?@]*:[^\/@]*\/[^=@]*@/)
    let hasScheme = ["postgresql://", "postgres://"].contains(where: text.hasPrefix)
    // Its own message about a malformed URL quotes the URL.
    guard hasScheme, !isMisread, let options = PQconninfoParse(text, nil) else {
      throw NSError.coreData(
        NSPersistentStoreOpenError,
        "The PostgreSQL URL is malformed. Its form is postgresql://USER:PASSWORD@HOST:PORT/DATABASE"
          + "?SETTING=VALUE, with libpq's settings, and with any @ / : ? & % in a part escaped as %XX."
      )
    }
    defer { PQconninfoFree(options) }
    var settings: [String: String] = [:]
    for option in sequence(first: options, next: { $0 + 1 }).lazy.map(\.pointee) {
      guard let keyword = option.keyword else { break }
      settings[String(cString: keyword)] = option.val.map { String(cString: $0) }
    }
    self.settings = settings
  }

  var name: String {
    let (user, port) = (settings["user"].map { $0 + "@" }, settings["port"].map { ":" + $0 })
    let host = settings["host"] ?? settings["hostaddr"] ?? ""
    let schema = settings["options"]?.firstMatch(of: /search_path=([^\s,]+)/).map {
      " (schema \($0.1))"
    }
    return
      "postgresql://\(user ?? "")\(host)\(port ?? "")/\(settings["dbname"] ?? "")\(schema ?? "")"
  }

  /// The same settings in a form that Foundation takes whatever they are.
  var url: URL {
    var parts = URLComponents()
    (parts.scheme, parts.host, parts.path) = ("postgresql", "", "/")
    parts.percentEncodedQueryItems = settings.sorted(by: <).map {
      URLQueryItem(name: $0, value: $1.addingPercentEncoding(withAllowedCharacters: .unreserved))
    }
    guard let url = parts.url else { preconditionFailure("Escaped settings always make a URL.") }
    return url
  }

  /// Starts a connection, which the caller must check and finish.
  ///
  /// - Parameter patience: How many seconds each host has to answer, unless the URL says.
  func connect(forWriting: Bool, patience: Int) -> OpaquePointer? {
    let defaults = [
      "connect_timeout": String(max(2, patience)), "keepalives_idle": "10",
      "keepalives_interval": "2", "keepalives_count": "3", "fallback_application_name": "Pith",
      "target_session_attrs": forWriting ? "read-write" : "any",
    ]
    let all = defaults.merging(settings) { $1 }.merging(["client_encoding": "UTF8"]) { $1 }
    let (keywords, values) = (all.map { strdup($0.key) }, all.map { strdup($0.value) })
    defer { for text in keywords + values { free(text) } }
    return PQconnectdbParams(
      keywords.map { UnsafePointer($0) } + [nil], values.map { UnsafePointer($0) } + [nil], 0)
  }
}

extension CharacterSet {
  fileprivate static let unreserved: CharacterSet = CharacterSet(
    charactersIn: "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~")
}
