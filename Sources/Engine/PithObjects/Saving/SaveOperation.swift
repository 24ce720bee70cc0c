import Foundation
import PithPredicates
import PithStore

/// One save of a context, from `willSave` to `didSave`.
struct SaveOperation {
  /// How often `willSave`, or resolving conflicts, may change objects again within one save.
  static let roundLimit: Int = 100

  let context: NSManagedObjectContext

  private var tracker: ChangeTracker { context.tracker }

  func run() throws {
    guard !context.journal.isAttempting else {
      throw NSError.badRequest("A context cannot save while it resolves the conflicts of a save.")
    }
    context.lifeCycle.followStores()
    guard tracker.hasChanges else {
      context.processPendingChanges()
      try StoreSource(context: context).saveMetadata()
      tracker.forgetMergedDeletions()
      return context.publisher.publishEmptySave(of: context)
    }
    ContextNotifications(context: context).postWillSave()
    try prepare(tracker.objects)
    finish(try context.source.save(SaveSet(tracker.objects)))
  }

  // MARK: Before writing

  /// Runs `willSave` on these objects, and validation on all, until they change nothing more.
  func prepare(_ objects: [NSManagedObject]) throws {
    var changed = objects
    for _ in 0..<Self.roundLimit {
      changed = applyDeleteRulesAgain(after: changed)
      context.processPendingChanges()
      changed.visitEach { if $0.record.isPending { $0.willSave() } }
      try context.access.throwFailureForSave()
      if tracker.round.isEmpty && context.validatesOnSave { try validate(tracker.objects) }
      try context.access.throwFailureForSave()
      changed = tracker.round
      if changed.isEmpty { return }
    }
    throw NSError.coreData(
      NSPersistentStoreSaveError,
      "willSave keeps changing \(changed[0].runtime.schema.name). Set a value only if it differs.")
  }

  /// Something may have been linked to a deleted object since its rules were applied.
  ///
  /// Returns the given objects, and then those that the rules have changed.
  private func applyDeleteRulesAgain(after changed: [NSManagedObject]) -> [NSManagedObject] {
    let known = tracker.round.count
    tracker.awaitDeleteRulesAgain()
    context.lifeCycle.applyDeleteRules()
    guard tracker.round.count > known else { return changed }
    return (changed + tracker.round[known...]).distinct
  }

  private func validate(_ objects: [NSManagedObject]) throws {
    var errors: [any Error] = []
    objects.visitEach { object in
      do {
        if object.record.willInsert {
          try object.validateForInsert()
        } else if object.record.willUpdate {
          try object.validateForUpdate()
        } else if object.record.willDelete {
          try object.validateForDelete()
        }
      } catch {
        errors.append(error)
      }
    }
    // A subclass's own error is thrown as it is.
    if errors.count == 1 { throw errors[0] }
    if let error = NSError.combining(errors.map { $0 as NSError }) { throw error }
  }

  // MARK: After writing

  /// Only now do objects take their permanent keys, so a save that fails has shown none.
  private func finish(_ outcome: borrowing SaveOutcome) {
    let (saved, derived) = (outcome.saved, outcome.receipt.derived)
    let hasChildren = !context.publisher.children.isEmpty
    var promotions: [Promotion] = []
    var keys = outcome.receipt.inserted.makeIterator()
    saved.inserted.visitEach { object in
      object.update { $0.advanceVersion() }
      guard let key = keys.next(), object.key != key else { return }
      if hasChildren { promotions.append(Promotion(from: object.key, to: key)) }
      context.registry.move(object, to: key)
    }
    outcome.rewritten.visitEach { $0.update { $0.advanceVersion() } }
    context.lifeCycle.settlePendingChanges()
    context.publisher.release(outcome.heldNews, and: promotions, of: context)
    if !derived.isEmpty { reloadDerivedAttributes(of: derived) }

    saved.inserted.visitEach { $0.didSave() }
    saved.updated.visitEach { $0.didSave() }
    saved.deleted.visitEach { $0.didSave() }
    context.publisher.publishSave(saved, receipt: outcome.receipt, of: context)
  }

  private func reloadDerivedAttributes(of keys: [RowKey]) {
    let objects = keys.compactMap(context.registry.registeredObject)
    context.faults.deferringFailure { try context.merger.reload(objects) }
    context.publisher.noteRefresh(of: objects)
    context.publisher.noteMerge(of: SavedKeys(updated: keys))
    context.processPendingChanges()
  }
}
