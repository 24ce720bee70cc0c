/// A thread-safe table of results that starts afresh when it is full.
@usableFromInline
package final class BoundedCache<Key: Hashable & Sendable, Entry: Sendable>: Sendable {
  @usableFromInline let entries: Locked<[Key: Entry]> = Locked([:])
  @usableFromInline let capacity: Int = 512

  package init() {}

  /// The stored entry, or else a new one, which is made outside the lock.
  @inlinable package func value(for key: Key, make: () throws -> Entry) rethrows -> Entry {
    if let known: Entry = entries.withLock({ $0[key] }) { return known }
    let made: Entry = try make()
    entries.withLock { entries in
      if entries.count >= capacity { entries.removeAll(keepingCapacity: true) }
      entries[key] = made
    }
    return made
  }
}
