import MoreListsCore
import Web

/// A dialog that adds or edits one entry. The page holds it as a template until it is opened.
struct Sheet {
  let kind: EntryKind
  let isEditing: Bool
  let fields: HTML

  static func editing(_ kind: EntryKind, _ fields: HTML) -> Sheet {
    Sheet(kind: kind, isEditing: true, fields: fields)
  }

  var template: HTML {
    let noun: String = kind.noun.capitalized
    let isRecord: Bool = [.launch, .book, .language].contains(kind)
    let deleteButton: HTML = #"<button type="button" class="destructive">Delete \#(noun)</button>"#
    return """
      <template id="\(isEditing ? "edit" : "add")-\(kind.rawValue)">
        <dialog class="sheet \(if: kind == .launch || kind == .book, "tall")" aria-labelledby="sheet-title">
          <form novalidate autocomplete="off" data-kind="\(kind.rawValue)">
            <div class="bar">
              <button type="button" class="plain" data-close>Cancel</button>
              <h2 id="sheet-title">\(isEditing ? "Edit" : "New") \(noun)</h2>
              <button class="plain confirm">\(isRecord ? "Save" : "Done")</button>
            </div>
            <div class="body">\(fields)\(if: isEditing, deleteButton)</div>
          </form>
        </dialog>
      </template>
      """
  }
}

func fieldGroup(_ fields: HTML...) -> HTML {
  #"<div class="fields">\#(fields)</div>"#
}

func textField(_ name: String, _ prompt: String) -> HTML {
  #"<input name="\#(name)" placeholder="\#(prompt)" aria-label="\#(prompt)" dir="auto">"#
}

/// The field that names the entry: it must be filled in, and it suggests what is there.
func nameField(_ prompt: String, name: String = "name", takesLines: Bool = false) -> HTML {
  let attributes: HTML = """
    name="\(name)" placeholder="\(prompt)" aria-label="\(prompt)" dir="auto" enterkeyhint="done" \
    required autofocus data-suggest
    """
  return takesLines ? #"<textarea rows="1" \#(attributes)></textarea>"# : "<input \(attributes)>"
}

/// A control with its label at its left.
func labelled(_ title: String, _ control: HTML) -> HTML {
  #"<label class="field"><span>\#(title)</span>\#(control)</label>"#
}
