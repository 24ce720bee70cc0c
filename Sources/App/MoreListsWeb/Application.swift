import Foundation
import MoreListsCore
import MoreListsHTTP

/// The whole web app: who may ask, which route answers, and how failures are worded.
package final class Application: Responder {
  private static let securityHeaders: [String: String] = [
    "Content-Security-Policy":
      "default-src 'self'; img-src 'self' blob: data:; object-src 'none'; base-uri 'none'; "
      + "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
  ]

  private let gate: Gate
  private let caretaker: Caretaker?
  private let isShared: Bool
  private let router: Router
  private let revisions: EventChannel
  private let log: @Sendable (String) -> Void

  /// - Parameter log: Told of failures that are no fault of the request.
  package init(
    store: PersistenceController, caretaker: Caretaker?, access: AccessPolicy,
    log: @escaping @Sendable (String) -> Void
  ) throws {
    let revisions = EventChannel(value: 0, heartbeat: 4)
    var router: Router = Router(bodyLimit: Limits.requestBytes)
    Assets.register(on: &router)
    API(store: store).register(on: &router)
    EditRoutes.all.register(on: &router, store: store)
    SyncRoute(store: store).register(on: &router)
    caretaker.map(BackupAPI.init)?.register(on: &router)
    let transfers = Transfers(store: store)
    transfers.register(on: &router)
    Pages(store: store, caretaker: caretaker, uploadLimit: transfers.uploadLimit).register(
      on: &router)
    let gate = Gate(access)
    AccessRoutes(policy: access, didSignOut: revisions.repeatValue).register(on: &router)
    CalendarRoutes(store: store, policy: access).register(on: &router)
    router.on("GET", "/api/events") { request in
      // A page whose stream ends is fetched again, and so gains or loses its warning of trouble.
      let (isWelcome, hadTrouble) = (gate.welcome(for: request), caretaker?.hasTrouble)
      return revisions.stream { isWelcome() && caretaker?.hasTrouble == hadTrouble }
    }
    self.gate = gate
    self.caretaker = caretaker
    isShared = store.isShared
    self.router = router
    self.revisions = revisions
    self.log = log
    try store.observeRevisions { revision in
      // The streams of a device that was signed out elsewhere then end.
      try? gate.hearNews()
      revisions.publish(revision)
    }
  }

  /// Ends the event streams, which would otherwise keep a stopping server waiting.
  package func close() {
    revisions.close()
  }

  package func admit(_ head: Request) -> Admission {
    let match = router.match(head)
    // This thread must not wait for the store, so a worker asks the gate. No upload waits for that.
    if gate.needsNews(for: head), case .found(let route, let parameters) = match,
      route.handling.spoolFolder == nil
    {
      return .accept(route.handling) { [self] request in
        answer(request, with: parameters) { request in
          let news = Result(catching: gate.hearNews)
          guard let (refusal, _) = gate.intercept(request) else {
            return try route.handler(request)
          }
          // Without the news, the sender may well be signed in.
          try news.get()
          return refusal
        }
      }
    }
    if let (refusal, delay) = gate.intercept(head) {
      return .refuse(secured(refusal), after: delay)
    }
    switch match {
    case .notFound:
      return .refuse(secured(Problem(.notFound("page")).response(to: head)))
    case .wrongMethod(let allowed):
      let methods = allowed.joined(separator: ", ")
      let problem: Problem = Problem(405, "method", "This address takes \(methods)")
      return .refuse(secured(problem.response(to: head).with("Allow", methods)))
    case .found(let route, let parameters):
      return .accept(route.handling) { [self] in answer($0, with: parameters, by: route.handler) }
    }
  }

  package func refuse(_ head: Request, because reason: BodyRefusal) -> Response {
    let response = secured(Problem(reason).response(to: head))
    return reason == .busy ? response.with("Retry-After", "5") : response
  }

  private func answer(
    _ request: Request, with parameters: [String: String], by handler: (Request) throws -> Response
  ) -> Response {
    var request = request
    request.parameters = parameters
    let cookies = gate.cookies(for: request)
    var response = secured(respond(to: request, with: handler))
    response.cookies += cookies
    return response
  }

  private func respond(to request: Request, with handler: (Request) throws -> Response) -> Response
  {
    do {
      return try handler(request)
    } catch let refusal as Refusal {
      return Problem(refusal).response(to: request)
    } catch {
      log("\(request.method) \(request.path.debugDescription): \(error.localizedDescription)")
      // The cause names the database's address, and is of use only to whoever reads the log.
      guard !isShared else {
        return Problem(503, "storage", "The database is not available").response(to: request)
          .with("Retry-After", "5")
      }
      caretaker?.note(error)
      let trouble = caretaker?.trouble
      // A page has the remedy in its banner.
      let remedy = request.path.hasPrefix("/api/") ? trouble.map { " " + $0.remedy } : nil
      return Problem(503, "storage", error.localizedDescription + (remedy ?? ""))
        .response(to: request, trouble: trouble)
    }
  }

  private func secured(_ response: Response) -> Response {
    var response: Response = response
    response.headers.merge(Self.securityHeaders) { own, _ in own }
    // A browser keeps a page for Back only if it may store it. The page then catches up by itself.
    let isPage = response.status == 200 && response.headers["Content-Type"] == Response.htmlType
    let caching = isPage ? "private, no-cache" : "no-store"
    if response.headers["Content-Type"] == Response.htmlType {
      // From this, an open page learns of a new release.
      response.headers["MoreLists-Assets"] = Assets.version
    }
    response.headers["Cache-Control"] = response.headers["Cache-Control"] ?? caching
    return response
  }
}
