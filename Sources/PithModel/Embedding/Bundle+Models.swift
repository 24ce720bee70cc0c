import Foundation

// On Apple's systems a build compiles each model into the bundle. Here it is embedded in the
// executable, and these overloads find it when the bundle has no such file. They win over
// Foundation's because their arguments are not optional. `fileID` tells which module is asking.

extension Bundle {
  /// The URL of a resource, or of an embedded `.momd` or `.mom`.
  public func url(
    forResource name: String, withExtension kind: String, subdirectory: String? = nil,
    fileID: String = #fileID
  ) -> URL? {
    url(forResource: name, withExtension: kind, subdirectory: subdirectory, localization: nil)
      ?? Self.embeddedURLs(kind, in: subdirectory, from: fileID).first { $0.stem == name }
  }

  /// The URLs of the resources with an extension, or else of the embedded models or versions.
  public func urls(
    forResourcesWithExtension kind: String, subdirectory: String?, fileID: String = #fileID
  ) -> [URL]? {
    let found: [String] = paths(
      forResourcesOfType: kind, inDirectory: subdirectory, forLocalization: nil)
    return found.isEmpty
      ? Self.embeddedURLs(kind, in: subdirectory, from: fileID) : found.map { URL(filePath: $0) }
  }

  /// The path of a resource, or of an embedded `.momd` or `.mom`.
  public func path(
    forResource name: String, ofType kind: String, inDirectory directory: String? = nil,
    fileID: String = #fileID
  ) -> String? {
    url(forResource: name, withExtension: kind, subdirectory: directory, fileID: fileID)?.path
  }

  /// The paths of the resources of a type, or else of the embedded models or versions.
  public func paths(
    forResourcesOfType kind: String, inDirectory directory: String?, fileID: String = #fileID
  ) -> [String] {
    urls(forResourcesWithExtension: kind, subdirectory: directory, fileID: fileID)?.map(\.path)
      ?? []
  }

  private static func embeddedURLs(_ kind: String, in folder: String?, from fileID: String) -> [URL]
  {
    guard ["momd", ".momd", "mom", ".mom"].contains(kind) else { return [] }
    let bundles: [ModelBundle] = ModelRegistry.visibleBundles(from: fileID)
    if kind.hasSuffix("momd") { return bundles.map(ModelRegistry.url) }
    return bundles.filter { bundle in folder.map { URL(filePath: $0).stem == bundle.name } ?? true }
      .flatMap { bundle in
        bundle.versionNames.map { ModelRegistry.url(of: bundle).appending(component: $0 + ".mom") }
      }
  }
}

extension NSManagedObjectModel {
  /// The models of the calling module merged into one, or every embedded model if it has none.
  ///
  /// Models are embedded by module on Linux, so `bundles` is not consulted.
  public static func mergedModel(from bundles: [Bundle]?, fileID: String = #fileID)
    -> NSManagedObjectModel?
  {
    let all: [ModelBundle] = ModelRegistry.visibleBundles(from: fileID)
    let own: [ModelBundle] = all.filter { $0.belongs(to: fileID) }
    return NSManagedObjectModel(byMerging: (own.isEmpty ? all : own).compactMap { try? $0.model() })
  }

  /// The embedded model version that wrote a store with this metadata, if there is one.
  public static func mergedModel(from bundles: [Bundle]?, forStoreMetadata metadata: [String: Any])
    -> NSManagedObjectModel?
  {
    ModelRegistry.allVersions.first {
      $0.isConfiguration(withName: nil, compatibleWithStoreMetadata: metadata)
    }
  }
}

extension ModelRegistry {
  /// One bundle for each name.
  fileprivate static func visibleBundles(from fileID: String) -> [ModelBundle] {
    var names: Set<String> = []
    return bundles(from: fileID).filter { names.insert($0.name).inserted }
  }
}
