import Web

/// The places in the tab bar and the sidebar.
enum Tab: String, CaseIterable {
  case lists = "My Lists"
  case launches = "Launches"
  case books = "Bookworm"
  case languages = "Languages"
  case search = "Search"
  case transfer = "Import & Export"

  var path: String { self == .lists ? "/" : "/\(self)" }

  var symbol: Symbol {
    switch self {
    case .lists: .list
    case .launches: .rocket
    case .books: .book
    case .languages: .code
    case .search: .search
    case .transfer: .transfer
    }
  }
}

/// One page of the app: its place, its heading, and what it holds.
struct Screen {
  private let title: String
  private let tab: Tab?
  private let back: String?
  private let subtitle: String?
  private let actions: HTML?
  private let content: HTML
  private let sheets: [Sheet]

  init(
    _ title: String, tab: Tab?, back: String? = nil, subtitle: String? = nil, actions: HTML? = nil,
    content: HTML, sheets: [Sheet] = []
  ) {
    self.title = title
    self.tab = tab
    self.back = back
    self.subtitle = subtitle
    self.actions = actions
    self.content = content
    self.sheets = sheets
  }

  /// - Parameter revision: What the page shows the store at; nil for one that does not follow it.
  func html(revision: Int?) -> HTML {
    document(
      title: title,
      body: """
        <nav class="tabs" aria-label="Sections">
          <p class="brand"><img src="\(Assets.path("icon.svg"))" alt="">MoreLists</p>
          \(Tab.allCases.map(link))
        </nav>
        <main tabindex="-1" data-revision="\(revision.map(String.init) ?? "")">
          <header>
            <div class="bar">\(leadingLink)<span class="actions">\(actions)</span></div>
            <h1>\(title)</h1>
            <p class="subtitle">\(subtitle ?? "")</p>
          </header>
          \(content)
          \(sheets.map(\.template))
        </main>
        <div id="offline" role="alert"></div>
        <div id="toast" role="status"></div>
        <script type="module" src="\(Assets.path("app.js"))"></script>
        """)
  }

  private var leadingLink: HTML {
    if let back: String { return #"<a class="back" href="\#(back)">\#(Symbol.back.html)Back</a>"# }
    return """
      <a class="to-transfer" href="\(Tab.transfer.path)" aria-label="\(Tab.transfer.rawValue)">\
      \(Symbol.transfer.html)</a>
      """
  }

  private func link(to place: Tab) -> HTML {
    """
    <a href="\(place.path)" \(if: place == tab, #"aria-current="page""#)>\
    \(place.symbol.html)\(place.rawValue)</a>
    """
  }
}

func document(title: String, body: HTML) -> HTML {
  """
  <!doctype html>
  <html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
    <meta name="color-scheme" content="light dark">
    <meta name="theme-color" content="#f2f2f7" media="(prefers-color-scheme: light)">
    <meta name="theme-color" content="#000000" media="(prefers-color-scheme: dark)">
    <meta name="mobile-web-app-capable" content="yes">
    <meta name="apple-mobile-web-app-title" content="MoreLists">
    <title>\(title) · MoreLists</title>
    <link rel="stylesheet" href="\(Assets.path("app.css"))">
    <link rel="icon" href="\(Assets.path("icon.svg"))">
    <link rel="apple-touch-icon" href="\(Assets.path("icon-192.png"))">
    <link rel="manifest" href="\(Assets.path("manifest.webmanifest"))">
  </head>
  <body>\(body)</body>
  </html>
  """
}
