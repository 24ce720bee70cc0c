import MoreListsCore
import Web

enum LanguagePage {
  static let sheets: [Sheet] = [false, true].map {
    Sheet(
      kind: .language, isEditing: $0,
      fields: fieldGroup(nameField("Language name"), textField("creator", "Creator")))
  }

  static func languages(_ request: Request, _ session: Session) throws -> Screen {
    let page: Page<Language> = try session.page(.all, offset: request.offset)
    return Screen(
      Tab.languages.rawValue, tab: .languages, subtitle: page.total.counting("language"),
      actions: addButton(.language),
      content: rows(
        page, for: request,
        empty: emptyState(
          .code, "No languages yet", "Collect programming languages and the people who made them.",
          offersImport: true)),
      sheets: sheets)
  }
}

extension Language: Listed {
  var cell: HTML {
    """
    <span class="badge square tint-\(tint)" data-initial="\(initial)" aria-hidden="true"></span>\
    \(label(name, "\(creator)"))\(editButton(self, inRow: true))
    """
  }
}
