import Foundation

/// A scratch folder that is removed with this object.
package final class TemporaryFolder: Sendable {
  /// Hundreds of tests have stores open at once, and a shell mostly allows only 1,024 files.
  private static let allowManyFiles: Void = {
    var limit = rlimit()
    getrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit)
    limit.rlim_cur = limit.rlim_max
    setrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit)
  }()

  package let url: URL

  package init() throws {
    Self.allowManyFiles
    url = FileManager.default.temporaryDirectory.appendingPathComponent("pith-\(UUID())")
    try FileManager.default.createDirectory(at: url, withIntermediateDirectories: true)
  }

  deinit {
    try? FileManager.default.removeItem(at: url)
  }

  package func file(_ name: String) -> URL {
    url.appendingPathComponent(name)
  }

  /// Copies a store here, with its `-wal` and `-shm` files, and returns the copy.
  package func copyStore(at source: URL) throws -> URL {
    let copy: URL = file(source.lastPathComponent)
    for suffix in ["", "-wal", "-shm"] {
      guard FileManager.default.fileExists(atPath: source.path + suffix) else { continue }
      try Data(contentsOf: URL(fileURLWithPath: source.path + suffix))
        .write(to: URL(fileURLWithPath: copy.path + suffix))
    }
    return copy
  }
}
