// swift-tools-version: 5.9

import PackageDescription

#if os(Linux)
  // In your own package, give the URL of Pith's repository here.
  let pith: Package.Dependency =
    Context.environment["PITH_URL"].map { .package(url: $0, branch: "main") }
    ?? .package(name: "Pith", path: "../..")
  let dependencies: [Package.Dependency] = [pith]
  let launchKit: Target = .target(
    name: "LaunchKit",
    dependencies: [.product(name: "CoreData", package: "Pith")],
    exclude: ["Entities"],
    plugins: [.plugin(name: "PithPlugin", package: "Pith")])
#else
  let dependencies: [Package.Dependency] = []
  let launchKit: Target = .target(name: "LaunchKit", exclude: ["pith.json"])
#endif

let package: Package = Package(
  name: "Launches",
  platforms: [.iOS(.v17), .macOS(.v14)],
  dependencies: dependencies,
  targets: [
    launchKit,
    .executableTarget(name: "launches", dependencies: ["LaunchKit"]),
    .testTarget(name: "LaunchKitTests", dependencies: ["LaunchKit"]),
  ]
)
