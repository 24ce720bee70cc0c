extension Translator {
  /// Makes an override in an extension work, which otherwise needs Objective-C.
  ///
  /// The member stays where it is under a new name, and the class gets an override that calls it.
  func forwardOverride(at modifier: Int, of file: SourceFile, in scope: TypeScope) {
    let keyword: Int = file.keyword(after: modifier)
    guard scope.keyword == "extension", let home: Declaration = classes[scope.name],
      ["func", "var"].contains(file[keyword].text), !file.isConditional(modifier),
      let body: Int = file.siblings(from: keyword).first(where: { file[$0].text == "{" })
    else { return }
    let modifiers: [Int] = file.modifiers(before: keyword)
    let renamed: String =
      "pith_\(scope.name.split(separator: ".").joined(separator: "_"))_\(file[keyword + 1].name)"
    for index in modifiers where SourceFile.accessModifiers.contains(file[index].text) {
      file.replace(index...file.endOfModifier(at: index))
    }
    file.replace(modifier, with: "internal")
    file.replace(keyword + 1, with: renamed)

    var call: String = renamed
    if file[keyword].text == "func" {
      let arguments: [String] = file.parameters(at: keyword + 2).map {
        $0.label == "_" ? $0.name : "\($0.label): \($0.name)"
      }
      let effects: [String] = (file.closing(keyword + 2)..<max(body, file.closing(keyword + 2))).map
      { file[$0].text }
      call =
        (effects.contains("throws") ? "try " : "") + (effects.contains("async") ? "await " : "")
        + "\(renamed)(\(arguments.joined(separator: ", ")))"
    }
    let isStatic: Bool = modifiers.contains { ["class", "static"].contains(file[$0].text) }
    home.file.addMember(
      "override \(isStatic ? "class " : "")\(file.text(keyword..<body)) { \(call) }", to: home.scope
    )
  }
}

extension SourceFile {
  /// Adds a member that subclasses and other modules can see, without adding a line.
  func addMember(_ declaration: String, to scope: TypeScope) {
    let isOpen: Bool = modifiers(before: scope.keywordIndex).contains { self[$0].text == "open" }
    let access: String = isOpen && !declaration.hasPrefix("required") ? "open" : "public"
    insert(" \(access) \(declaration);", after: scope.openingBrace)
  }

  /// Gives a managed object class the initialisers that the engine makes its objects with.
  ///
  /// They are `required` here, because Swift cannot call any other kind on a class object.
  func requireInitializers(of scope: TypeScope) {
    var (hasDesignated, hasEntityInitializer): (Bool, Bool) = (false, false)
    for keyword in siblings(from: scope.openingBrace + 1) where self[keyword].text == "init" {
      guard self[keyword - 1].text != "." else { continue }
      let modifiers: [Int] = modifiers(before: keyword)
      let labels: [String] = parameters(at: keyword + 1).map(\.label)
      if !modifiers.contains(where: { self[$0].text == "convenience" }) { hasDesignated = true }
      if labels == ["entity", "insertInto"] { hasEntityInitializer = true }
      guard labels == ["entity", "insertInto"] || labels == ["context"] else { continue }
      let replaced: Set<String> = Self.accessModifiers.union(["override", "required"])
      for index in modifiers where replaced.contains(self[index].text) { replace(index) }
      replace(keyword, with: "public required init")
    }
    guard hasDesignated, !hasEntityInitializer else { return }
    addMember(
      "required init(entity: NSEntityDescription, insertInto context: NSManagedObjectContext?) "
        + "{ super.init(entity: entity, insertInto: context) }", to: scope)
  }
}
