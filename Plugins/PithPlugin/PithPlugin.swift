import Foundation
import PackagePlugin

/// Embeds a target's Core Data models, generates their classes, and translates the folders that
/// its `pith.json` names.
@main
struct PithPlugin: BuildToolPlugin {
  func createBuildCommands(context: PluginContext, target: any Target) throws -> [Command] {
    guard let module = target as? SwiftSourceModuleTarget else { return [] }
    let inputs: TargetInputs = try TargetInputs(of: module)
    guard !inputs.models.isEmpty || !inputs.appleSources.isEmpty else { return [] }

    let folder: URL = context.pluginWorkDirectoryURL
    let generated: URL = folder.appending(component: "PithGenerated.swift")
    let translations: [URL] = inputs.appleSources.map { source in
      // Top-level code compiles under this name only.
      if source.lastPathComponent == "main.swift" {
        return folder.appending(component: "main.swift")
      }
      let place: [String] = Array(
        source.pathComponents.dropFirst(module.directoryURL.pathComponents.count))
      return folder.appending(component: (["Pith"] + place).joined(separator: "-"))
    }
    let pairs: [String] = zip(inputs.appleSources, translations).flatMap { [$0.path, $1.path] }
    return [
      .buildCommand(
        displayName: "Generating Core Data source for \(module.name)",
        executable: try generator(in: context),
        arguments: [module.moduleName, generated.path] + inputs.models.map(\.path)
          + ["--translate"] + pairs,
        inputFiles: inputs.files,
        outputFiles: [generated] + translations)
    ]
  }

  /// The generator, or a copy of it that changes only when its bytes do.
  ///
  /// SwiftPM links a tool again whenever it plans a build, and that would run the command again.
  /// Pith's source can change without a new plan unless it is a git checkout, so only that is copied.
  private func generator(in context: PluginContext) throws -> URL {
    let tool: URL = try context.tool(named: "PithGenerator").url
    let pith: Package? = context.package.dependencies.map(\.package)
      .first { $0.targets.contains { $0.name == "PithGenerator" } }
    guard case .repository = pith?.origin, let bytes: Data = try? Data(contentsOf: tool) else {
      return tool
    }
    let copy: URL = context.pluginWorkDirectoryURL.appending(component: "PithGenerator")
    if (try? Data(contentsOf: copy)) != bytes {
      try? FileManager.default.removeItem(at: copy)
      try FileManager.default.copyItem(at: tool, to: copy)
    }
    return copy
  }
}
