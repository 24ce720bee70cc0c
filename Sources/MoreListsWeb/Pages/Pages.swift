import MoreListsCore
import Web

/// The routes that answer with HTML.
struct Pages {
  /// The most lists or tags that a menu or a row of chips offers.
  static let choiceLimit: Int = 500

  let store: PersistenceController

  func register(on router: inout Router) {
    let screens: [String: @Sendable (Request, Session) throws -> Screen] = [
      "/": ListPages.lists, "/lists/:id": ListPages.items,
      "/launches": LaunchPages.overview, "/launches/all": LaunchPages.all,
      "/launch-lists/:id": LaunchPages.list, "/tags/:id": LaunchPages.tag,
      "/launch/:id": LaunchPages.detail,
      "/books": BookPages.books, "/books/:id": BookPages.detail,
      "/languages": LanguagePage.languages,
      "/search": SearchPage.search,
      "/transfer": TransferPage.transfer,
    ]
    for (path, screen) in screens {
      router.on("GET", path) { request in
        try store.read { session in
          // Read first, so that a save during the drawing makes the page refresh.
          let revision: Int = try session.revision()
          return .html(try screen(request, session).html(revision: revision))
        }
      }
    }
    router.on("POST", "/transfer", bodyLimit: Limits.uploadBytes) {
      .html(TransferPage.report(try store.importUpload($0), isPreview: $0.flag("dryRun")))
    }
  }
}
