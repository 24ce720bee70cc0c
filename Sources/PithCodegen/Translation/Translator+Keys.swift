extension Translator {
  /// Lets `value(forKey:)` reach the `@objc` properties that a managed object class writes itself,
  /// such as the name of a section.
  func exposeKeys(among declarations: [Declaration]) {
    for (name, parts) in Dictionary(grouping: declarations, by: \.scope.name) {
      guard let home: Declaration = classes[name], isManagedObject(name) else { continue }
      let members: [(file: SourceFile, index: Int)] = parts.flatMap { file, scope in
        file.siblings(from: scope.openingBrace + 1).map { (file, $0) }
      }
      let cases: [String] = members.filter { $0.file.isExposedProperty(at: $0.index) }.map {
        file, index in
        let key: String = file.objectiveCName(before: index) ?? file[index + 1].name
        return "case \"\(key)\": return self.\(file[index + 1].text); "
      }
      guard !cases.isEmpty,
        !members.contains(where: { $0.file.has("func", "value", "(", "forKey", at: $0.index) })
      else { continue }
      home.file.addMember(
        "override func value(forKey key: Swift.String) -> Any? { switch key { \(cases.sorted().joined())"
          + "default: return super.value(forKey: key) } }", to: home.scope)
    }
  }
}

extension SourceFile {
  fileprivate func isExposedProperty(at keyword: Int) -> Bool {
    guard self[keyword].text == "var" else { return false }
    // A modifier with brackets, such as `private(set)`, does not hide the getter.
    let words: Set<String> = Set(
      modifiers(before: keyword).filter { self[$0].text == "@objc" || endOfModifier(at: $0) == $0 }
        .map { self[$0].text })
    return words.contains("@objc") && !isConditional(keyword)
      && words.isDisjoint(with: [
        "@NSManaged", "static", "class", "private", "fileprivate", "override",
      ])
  }
}
