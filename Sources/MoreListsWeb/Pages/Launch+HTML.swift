import Foundation
import MoreListsCore
import Web

extension Launch: Listed {
  var cell: HTML {
    let detail: HTML = """
      \(date)\(if: !launchpad.isEmpty, "<br>\(launchpad)")\
      <span class="tags">\(tags.map { "<span>\($0)</span>" })</span>
      """
    let dot: HTML =
      isViewed
      ? #"<span class="dot"></span>"# : #"<span class="dot on" role="img" aria-label="New"></span>"#
    return linkCell(
      to: "/launch/\(id)", badge: dot, title: name, detail: detail,
      value: launchDate > .now ? countdown(style: "short") : nil)
  }

  /// The script respells this for the reader's language and, if it has a time, their zone.
  var date: HTML {
    let instant: String = launchDate.formatted(.iso8601)
    return
      #"<time datetime="\#(instant)" data-precision="\#(datePrecision.rawValue)">\#(instant)</time>"#
  }

  /// The next launch of all, at the top of Launches.
  var banner: HTML {
    """
    <a class="hero" data-key="next" href="/launch/\(id.uuidString)">\(Symbol.rocket.html)\
    <small>Next up · \(name)</small>\(countdown(style: "long"))</a>
    """
  }

  var hero: HTML {
    """
    <p class="hero" data-key="countdown">\(Symbol.rocket.html)\
    <small>\(launchDate > .now ? "Lift-off in" : "Since lift-off")</small>\(countdown(style: "long"))</p>
    """
  }

  private func countdown(style: String) -> HTML {
    """
    <span class="countdown" data-countdown="\(launchDate.formatted(.iso8601))" data-style="\(style)" \
    data-precision="\(datePrecision.rawValue)"></span>
    """
  }
}

enum LaunchSheet {
  static let adding: Sheet = Sheet(kind: .launch, isEditing: false, fields: fields)

  static func editing(lists: [LaunchList]) -> Sheet {
    let choices: [HTML] = lists.map {
      labelled(
        $0.name, #"<input type="checkbox" class="tick" name="lists" value="\#($0.id.uuidString)">"#)
    }
    return .editing(
      .launch, "\(fields)<fieldset><legend>Lists</legend>\(fieldGroup("\(choices)"))</fieldset>")
  }

  private static let fields: HTML = """
    \(fieldGroup(nameField("Launch name"), textField("launchpad", "Launchpad")))
    \(fieldGroup(
      labelled("Date", #"<input type="datetime-local" name="launchDate" required>"#),
      labelled("Viewed", #"<input type="checkbox" class="switch" name="isViewed">"#)))
    \(fieldGroup(textField("tags", "Tags, separated by commas")))
    \(fieldGroup(#"<textarea name="notes" rows="4" placeholder="Notes" aria-label="Notes" dir="auto"></textarea>"#))
    """
}
