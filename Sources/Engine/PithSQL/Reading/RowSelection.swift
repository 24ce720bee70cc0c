import PithStore

/// The columns to select for the rows of an entity and its descendants, over the alias `t0`.
///
/// The id, the entity number if it is selected, and the version come first.
package struct RowSelection: Sendable {
  private let selected: [String]
  private let columnsByProperty: [Int: Int32]

  package init(
    _ entity: EntitySchema, in layout: Layout, selectsEntity: Bool = true,
    version: String = "t0.Z_OPT"
  ) {
    var selected = ["t0.Z_PK"] + (selectsEntity ? ["t0.Z_ENT"] : []) + [version]
    var known: [Int: Int32] = [:]
    for property in entity.family.flatMap(\.rowProperties) where known[property.id] == nil {
      let columns = layout.columns(of: property)
      known[property.id] = Int32(selected.count)
      selected.append("t0.\(columns.value)")
      guard property.kind == .toOne, property.destination.hasSubentities else { continue }
      let lookup =
        "(SELECT e.Z_ENT FROM \(layout.table(of: property.destination)) e "
        + "WHERE e.Z_PK = t0.\(columns.value))"
      selected.append(columns.entity.map { "coalesce(t0.\($0), \(lookup))" } ?? lookup)
    }
    self.selected = selected
    columnsByProperty = known
  }

  package var sql: String { sql(blanking: nil) }
  package var columnCount: Int32 { Int32(selected.count) }

  /// With NULL in place of a column whose value is known already.
  package func sql(blanking column: Int32?) -> String {
    zip(selected, 0...).map { $1 == column ? "CAST(NULL AS bigint)" : $0 }.joined(separator: ", ")
  }

  /// Nil for a property that rows do not hold. If a to-one leads to several entities, the next
  /// column says which.
  package func column(of property: PropertySchema) -> Int32? {
    columnsByProperty[property.id]
  }

  /// Selects the members of a to-many, by owner and in their order. The owner's id comes last.
  ///
  /// - Parameter test: SQL that follows an owner's id.
  package func members(of relationship: PropertySchema, in layout: Layout, owners test: String)
    -> String
  {
    let link = layout.link(of: relationship)
    let table = layout.table(of: relationship.destination)
    let (alias, source) =
      relationship.isManyToMany
      ? ("j", "\(link.table) j JOIN \(table) t0 ON t0.Z_PK = j.\(link.member)")
      : ("t0", "\(table) t0")
    let order = [link.owner, link.position.map { "\($0) NULLS FIRST" }, link.member]
      .compactMap { $0.map { "\(alias).\($0)" } }
    return "SELECT \(sql), \(alias).\(link.owner) FROM \(source) "
      + "WHERE \(alias).\(link.owner) \(test) ORDER BY \(order.joined(separator: ", "))"
  }
}

extension EntitySchema {
  /// Where each entity of the family has its properties, if all are listed one after another.
  package var propertyRangesInFamily: [Range<Int>] {
    var end = 0
    return family.map { exchange(&end, with: end + $0.properties.count)..<end }
  }
}
