/// What a module lacks because declarations are left out, here or in what it imports of the app.
///
/// It goes by names: a declaration that mentions one which is missing is left out in its turn.
struct Losses {
  /// The names that only what is left out declares.
  private(set) var missingNames: Set<String>
  /// The members that are left out, as `Type.member`.
  private var missingMembers: Set<String> = []
  /// The types that are left in extensions, as `Outer.Inner`. A view model is often one.
  private var innerTypes: Set<String> = []
  private let names: ModuleNames
  private let imported: [Losses]

  init(among names: ModuleNames, imported: [Losses]) {
    self.names = names
    self.imported = imported
    missingNames = names.skipped.union(
      imported.flatMap(\.missingNames).filter { !names.isDeclared($0) })
  }

  /// The types that are left out, but must still have a name for the sake of their inner types.
  var namespaces: Set<String> {
    names.ownTypes.subtracting(names.entities).intersection(missingNames).filter(isNamespace)
  }

  /// Leaves out all that depends on what is left out.
  ///
  /// - Parameter guessingCallers: Whether any mention of a common name counts as a call of the member
  ///   that has it. Otherwise the compiler finds those.
  mutating func spread(through choices: inout [FileChoice], guessingCallers: Bool) {
    while leaveOutDependents(in: &choices)
      || (guessingCallers && Self.leaveOutTypesWithUntracedCallers(in: &choices))
    {}
    if guessingCallers { missingNames.formUnion(choices.flatMap(\.untracedNames)) }
  }

  /// Returns whether there was any.
  private mutating func leaveOutDependents(in choices: inout [FileChoice]) -> Bool {
    let lostTypes = names.ownTypes.subtracting(choices.flatMap(\.keptTypes))
    missingNames.formUnion(lostTypes.union(choices.flatMap(\.lostNames).filter(names.isDistinct)))
    innerTypes = Set(imported.flatMap(\.innerTypes) + choices.flatMap(\.keptInnerTypes))
    let members = choices.flatMap(\.qualifiedMembers).filter {
      !names.isCommon($0.name.unqualified)
    }
    missingMembers = Set(imported.flatMap(\.missingMembers) + members.map(\.name))
      .subtracting(members.filter(\.isKept).map(\.name))
    let memberNames = Set(missingMembers.map(\.unqualified))
    return choices.indices.map { position in
      let candidate = choices[position].candidate
      let faults = faults(in: candidate, lostTypes: lostTypes, memberNames: memberNames)
      return choices[position].leaveOut(faults: faults, among: names)
    }.contains(true)
  }

  /// Why each token that uses something missing cannot stay.
  private func faults(in candidate: Candidate, lostTypes: Set<String>, memberNames: Set<String>)
    -> [Int: String]
  {
    let file = candidate.file
    // A file's own nested type hides a missing one of that name.
    let hidden = candidate.typeNames.subtracting(candidate.topLevelTypes).intersection(lostTypes)
    let uses = candidate.uses(where: missingNames.subtracting(hidden).contains)
      .filter { !file.isLabel($0) }
    let qualifiedUses = candidate.uses(where: memberNames.contains)
      .filter {
        file[$0 - 1].text == "." && !lostTypes.contains(file[$0 - 2].text)
          && missingMembers.contains(file.text($0 - 2..<$0 + 1))
      }
    let faults = (uses + qualifiedUses).flatMap { use in
      faultyTokens(for: use, in: file).map { ($0, "it uses \(file[use].text), which is left out") }
    }
    return Dictionary(faults) { first, _ in first }
  }

  /// A member with a common name goes alone only if nothing that is left mentions that name.
  private static func leaveOutTypesWithUntracedCallers(in choices: inout [FileChoice]) -> Bool {
    let words = Set(choices.flatMap(\.keptWords))
    return choices.indices.map { choices[$0].leaveOutTypes(calledBy: words) }.contains(true)
  }

  private func isNamespace(_ type: String) -> Bool {
    innerTypes.contains { $0.hasPrefix(type + ".") }
  }

  /// The mention of a missing name itself, unless it only leads to inner types that are left.
  private func faultyTokens(for use: Int, in file: SourceFile) -> [Int] {
    if innerTypes.contains(file.text(use..<use + 3)) { return [] }
    guard file.has("extension", file[use].text, "{", at: use - 1), isNamespace(file[use].text)
    else { return [use] }
    return file.parts(from: use + 2).filter { !file.declaresType($0) }.map(\.keyword)
  }
}
