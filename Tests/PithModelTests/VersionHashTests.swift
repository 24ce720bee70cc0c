import CoreData
import Foundation
import PithModel
import Testing

/// The expected hashes were recorded by Apple's Core Data, in stores from public repositories.
@Suite struct VersionHashTests {
  private static let user =
    "<attribute name='name' attributeType='String'/><attribute name='petName' optional='YES' attributeType='String'/>"

  private static func unique(_ key: String) -> String {
    "<uniquenessConstraints><uniquenessConstraint><constraint value='\(key)'/></uniquenessConstraint></uniquenessConstraints>"
  }

  @Test(arguments: [
    ("<entity name='AutoClassGen'/>", "eMEwRv31uHGbAzJhTQ5ZZzNeW9D6nu24u6ow/oubHCU="),
    (
      "<entity name='NewEntity' parentEntity='AbstractEntity'><attribute name='identifier' optional='YES' attributeType='UUID'/>\(unique("identifier"))</entity><entity name='AbstractEntity' isAbstract='YES'/>",
      "odLB0zVhjCZdL/vQHCuv5lWqDgqCvJ8c66DItbHXMmQ="
    ),
    (
      "<entity name='Session'><relationship name='selfUser' optional='YES' maxCount='1' destinationEntity='User'/></entity><entity name='User'/>",
      "dBL2knxAIKVTqoLGqdIp7sbVwYES83OYc9Bj2TsiNaQ="
    ),
    (
      """
      <entity name='AlbumList' versionHashModifier='11066'>
        <relationship name='albums' optional='YES' toMany='YES' ordered='YES' destinationEntity='GenericAlbum' inverseName='albumLists'/>
        <attribute name='identifier' optional='YES' attributeType='Integer 16' versionHashModifier='9203'/>
        <attribute name='needsReorderingNumber' optional='YES' attributeType='Boolean'/>
        <attribute name='uuid' optional='YES' attributeType='String'/>
      </entity>
      <entity name='GenericAlbum'><relationship name='albumLists' destinationEntity='AlbumList'/></entity>
      """, "0gChAc3bMkGbFh4aR1hOA/59dh9POSzaiPbapLxAajY="
    ),
    (
      """
      <entity name='Keyword' versionHashModifier='11066'>
        <relationship name='assetAttributes' optional='YES' toMany='YES' destinationEntity='AdditionalAssetAttributes' inverseName='keywords'/>
        <attribute name='shortcut' optional='YES' attributeType='String'/>
        <attribute name='title' optional='YES' attributeType='String'/>
        <attribute name='uuid' optional='YES' attributeType='String' preserveAfterDeletion='YES'/>\(unique("title"))
      </entity>
      <entity name='AdditionalAssetAttributes'><relationship name='keywords' destinationEntity='Keyword'/></entity>
      """, "CzvK7s/s+khEl+dfaCHJ37CWPJZYpEX7Kuj0G5fCRr0="
    ),
    (
      """
      <entity name='Book'>
        <relationship name='author' minCount='1' maxCount='1' destinationEntity='Author' inverseName='books'/>
        <relationship name='pages' toMany='YES' minCount='1' maxCount='10000' destinationEntity='Page' inverseName='book'/>
        <attribute name='pagesCount' optional='YES' attributeType='Integer 64' derived='YES' derivationExpression='pages.@count'/>
        <attribute name='cover' attributeType='Transformable'/><attribute name='price' attributeType='Decimal'/>
        <attribute name='publishedAt' attributeType='Date'/><attribute name='title' attributeType='String'/>
        <attribute name='uniqueID' attributeType='UUID'/>\(unique("uniqueID"))
      </entity>
      <entity name='Author'><relationship name='books' destinationEntity='Book'/></entity>
      <entity name='Page'><relationship name='book' destinationEntity='Book'/></entity>
      """, "AeTuF/GykD2wVgdBm0pxPXLfgMkLRRC4OmC5E1Mj9ec="
    ),
  ])
  func anEntityHasApplesHash(body: String, hash: String) throws {
    let model = try Samples.load(Samples.xml(body))
    #expect(model.entities[0].versionHash.base64EncodedString() == hash)
  }

  @Test func aModelHasApplesChecksumAndDigest() throws {
    let model = try Samples.load(Samples.xml("<entity name='User'>\(Self.user)</entity>"))
    #expect(model.versionChecksum == "u970QgYhRHEJGIt0zQr1UhuZL2ZJ1KxBS+B7rkAx0ik=")
    #expect(
      model.versionHashesDigest
        == "0KLB/FnL8roMcgeszeCxnPnvYqnn4VzB2DpFP6csqrDKzLB6fyG5rrVfjY5DtnQxx4355oWuKFublPf2Jo1UWg=="
    )
  }

  @Test func onlyWhatShapesStoredDataChangesTheHash() throws {
    func changesHash(_ change: (NSEntityDescription) -> Void) throws -> Bool {
      let model = try Samples.load(Samples.library)
      let book = try #require(model.entitiesByName["Book"])
      let metadata = ["NSStoreModelVersionHashes": model.entityVersionHashesByName]
      change(book)
      return !model.isConfiguration(withName: nil, compatibleWithStoreMetadata: metadata)
    }
    #expect(try changesHash { $0.name = "Tome" })
    #expect(try changesHash { $0.isAbstract = true })
    #expect(try changesHash { $0.versionHashModifier = "3" })
    #expect(try changesHash { $0.uniquenessConstraints = [["title"]] })
    #expect(try changesHash { $0.attributesByName["title"]?.isOptional = true })
    #expect(
      try changesHash { $0.managedObjectModel.entitiesByName["Writer"]?.subentities.append($0) })
    #expect(try !changesHash { $0.indexes = [] })
    #expect(try !changesHash { $0.attributesByName["title"]?.defaultValue = "x" })
    #expect(try !changesHash { $0.relationshipsByName["author"]?.deleteRule = .denyDeleteRule })
  }
}
