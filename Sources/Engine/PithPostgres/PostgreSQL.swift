@_exported import Pith

/// Stores in PostgreSQL, for several servers at once.
///
/// A program that depends on this product opens any `postgresql://` URL there:
///
///     container.persistentStoreDescriptions[0].url = URL(string: "postgresql://db.internal/library")
public enum PostgreSQL {
  /// A store option: how many connections one open store may use for reads and saves. The default
  /// is 16, and the least 2.
  public static let connectionLimitOption: String = "PithPostgreSQLConnectionLimit"

  /// Whether a text is meant as a database's address, and not as a file's path.
  ///
  /// That takes in near misses, such as `postgres:/db` or `host=db password=x`, for `url(_:)` to
  /// refuse. Taken for a path, one would start an empty store and show its password. A text that
  /// starts with `/` or `.` is always a path.
  public static func isURL(_ text: String) -> Bool {
    !text.starts(with: /[\/.]|file:/)
      && text.contains(/(?i):\/\/|^postgres(ql)?(:\/|\/\/|:.*@)|\b(host|password|dbname)\s*=/)
  }

  /// The URL for any that libpq takes, such as one with several hosts, which `URL(string:)` refuses.
  ///
  /// The error for a malformed one does not quote it, since it may hold a password.
  public static func url(_ text: String) throws -> URL {
    try Address(text).url
  }

  /// A store's URL for people to read, without its password.
  public static func name(of url: URL) -> String {
    (try? Address(url).name) ?? "The PostgreSQL store"
  }

  /// Gives a store the contents of another of either kind, or makes it from them.
  ///
  /// What it held is copied to a new store at `refuge` in the same transaction, so no save can fall
  /// between the two. Programs that have it open go on with the new contents.
  public static func replaceStore(at url: URL, with source: URL, keepingOldContentsAt refuge: URL)
    throws
  {
    try StoreCopier.copy(
      (source, Databases.driver(at: source)),
      to: (url, PostgresDriver(keepingReplacedStoreAt: refuge)), replacing: true)
  }
}
