// swift-tools-version: 6.2

import CompilerPluginSupport
import PackageDescription

let systemLibraries: [Target] = [
  .systemLibrary(name: "CSQLite", providers: [.apt(["libsqlite3-dev"])]),
  .systemLibrary(name: "CPostgres", providers: [.apt(["libpq-dev"])]),
  .systemLibrary(name: "CZlib", providers: [.apt(["zlib1g-dev"])]),
  .systemLibrary(name: "CCrypto", providers: [.apt(["libssl-dev"])]),
  .systemLibrary(name: "CMicrohttpd", providers: [.apt(["libmicrohttpd-dev"])]),
  .systemLibrary(name: "CCSV", providers: [.apt(["libcsv-dev"])]),
  .systemLibrary(name: "CICal", providers: [.apt(["libical-dev"])]),
  .systemLibrary(name: "CQREncode", providers: [.apt(["libqrencode-dev"])]),
  .systemLibrary(name: "CICU"),
  .systemLibrary(name: "CSwiftRuntime"),
  .target(name: "CGetopt"),
]

/// For the modules that every row passes through, where the checks take 2 to 5% of the time. A debug
/// build, and so every test, keeps them.
let uncheckedExclusivity: [SwiftSetting] = [
  .unsafeFlags(["-enforce-exclusivity=unchecked"], .when(configuration: .release))
]

/// For code that runs once in a build, where optimizing it takes longer than that saves. In release,
/// SwiftPM even compiles a plugin's tool twice.
let unoptimized: [SwiftSetting] = [.unsafeFlags(["-Onone"], .when(configuration: .release))]

let engine: [Target] = [
  .target(name: "PithPredicates", dependencies: ["CICU", "CSwiftRuntime"]),
  .target(name: "PithModel", dependencies: ["PithPredicates", "CZlib", "CCrypto"]),
  .target(name: "PithStore", dependencies: ["PithModel"], swiftSettings: uncheckedExclusivity),
  .target(name: "PithSQL", dependencies: ["PithStore"]),
  .target(
    name: "PithSQLite", dependencies: ["PithSQL", "CSQLite"], swiftSettings: uncheckedExclusivity),
  .target(
    name: "PithObjects", dependencies: ["PithStore", "CSwiftRuntime"],
    swiftSettings: uncheckedExclusivity),
  .target(name: "CoreData", dependencies: ["PithObjects", "PithSQLite"]),
  .target(name: "Pith", dependencies: ["CoreData"]),
  .target(
    name: "PithPostgres", dependencies: ["Pith", "CPostgres"], swiftSettings: uncheckedExclusivity),
  .target(name: "PithPorting", dependencies: ["Pith"]),
  .target(name: "SwiftData", dependencies: ["PithPorting", "SwiftDataMacros", "CSwiftRuntime"]),
]

let tools: [Target] = [
  .target(name: "CommandLineKit", dependencies: ["CGetopt"]),
  .target(name: "PithScanner"),
  .target(
    name: "PithCodegen", dependencies: ["PithModel", "PithScanner"], swiftSettings: unoptimized),
  .macro(name: "SwiftDataMacros", dependencies: ["PithScanner"], swiftSettings: unoptimized),
  .executableTarget(
    name: "PithGenerator", dependencies: ["PithCodegen"], swiftSettings: unoptimized),
  .plugin(name: "PithPlugin", capability: .buildTool(), dependencies: ["PithGenerator"]),
  .executableTarget(name: "AssetEmbedder"),
  .plugin(name: "AssetsPlugin", capability: .buildTool(), dependencies: ["AssetEmbedder"]),
  .executableTarget(
    name: "PithTool", dependencies: ["PithPostgres", "PithCodegen", "CommandLineKit", "CCSV"]),
  .executableTarget(
    name: "PithBench",
    dependencies: [
      "PithPostgres", "SwiftData", "CSQLite", "CPostgres", "CommandLineKit", "PithTestSupport",
    ],
    plugins: ["PithPlugin"]),
  .executableTarget(
    name: "PithTrials", dependencies: ["PithPostgres", "CSQLite", "PithTestSupport"]),
]

let app: [Target] = [
  .target(name: "MoreListsHTTP", dependencies: ["CMicrohttpd", "CCrypto", "CZlib", "CQREncode"]),
  .target(
    name: "MoreListsCore", dependencies: ["PithPostgres", "CCSV", "CICal", "CICU"],
    plugins: ["PithPlugin"]),
  .target(
    name: "MoreListsWeb", dependencies: ["MoreListsCore", "MoreListsHTTP"], exclude: ["Assets"],
    plugins: ["AssetsPlugin"]),
  .executableTarget(name: "MoreLists", dependencies: ["MoreListsWeb", "CommandLineKit"]),
]

/// Set by `scripts/test-release`. SwiftPM builds all test targets into one program, so it leaves
/// some out, and optimizes the engine but not the largest of its tests.
let isEngineRun: Bool = Context.environment["PITH_ENGINE_TESTS_ONLY"] != nil

/// The tests that use the engine as a program does.
let engineTests: [Target] = [
  .target(name: "PithTestSupport", dependencies: ["CSQLite"], path: "Tests/PithTestSupport"),
  .testTarget(
    name: "SwiftDataTests", dependencies: ["SwiftData", "PithPostgres", "PithTestSupport"]),
  .testTarget(name: "PithPredicatesTests", dependencies: ["CoreData", "PithTestSupport"]),
  .testTarget(
    name: "TranslatedSourceTests", dependencies: ["CoreData", "PithPorting", "PithTestSupport"],
    exclude: ["AppleSource"], plugins: ["PithPlugin"]),
  .testTarget(
    name: "CoreDataTests", dependencies: ["PithPostgres", "PithPorting", "PithTestSupport"],
    swiftSettings: isEngineRun ? [.unsafeFlags(["-Onone"])] : [], plugins: ["PithPlugin"]),
]

let otherTests: [Target] = [
  .testTarget(name: "PithModelTests", dependencies: ["CoreData", "PithTestSupport"]),
  .testTarget(name: "PithCodegenTests", dependencies: ["PithCodegen", "PithTestSupport"]),
  .testTarget(
    name: "PithToolTests", dependencies: ["Pith", "PithTool", "PithTestSupport"],
    exclude: ["Fixtures"]),
  .testTarget(name: "MoreListsHTTPTests", dependencies: ["MoreListsHTTP", "PithTestSupport"]),
  .testTarget(
    name: "MoreListsCoreTests", dependencies: ["MoreListsCore", "PithTestSupport"],
    exclude: ["Fixtures"]),
]

let tests: [Target] = engineTests + (isEngineRun ? [] : otherTests)

/// Places each target's sources in `Sources/FOLDER/NAME`.
func layer(_ folder: String, _ targets: [Target]) -> [Target] {
  for target in targets where target.type != .plugin {
    target.path = "Sources/\(folder)/\(target.name)"
  }
  return targets
}

let package: Package = Package(
  name: "Pith",
  products: [
    .library(name: "CoreData", targets: ["CoreData", "PithPorting"]),
    .library(name: "Pith", targets: ["Pith", "PithPorting"]),
    .library(name: "SwiftData", targets: ["SwiftData", "PithPorting"]),
    .library(name: "PithPostgres", targets: ["PithPostgres"]),
    .plugin(name: "PithPlugin", targets: ["PithPlugin"]),
    .executable(name: "pith", targets: ["PithTool"]),
    .executable(name: "morelists", targets: ["MoreLists"]),
    .executable(name: "pith-bench", targets: ["PithBench"]),
    .executable(name: "pith-trials", targets: ["PithTrials"]),
  ],
  targets: layer("System", systemLibraries) + layer("Engine", engine) + layer("Tools", tools)
    + layer("App", app) + tests,
  swiftLanguageModes: [.v6]
)
