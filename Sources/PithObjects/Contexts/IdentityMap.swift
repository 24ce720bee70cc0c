import CSwiftRuntime
import PithPredicates

/// A context's objects by id. It does not keep them alive: each takes itself out as it goes.
///
/// `weak` would do the same, but gives every object a side table, which slows each later retain and
/// release of it. The lock is there because the last release may come on any thread.
struct IdentityMap: ~Copyable {
  /// Ids are mostly consecutive, so they are kept in pages, and most lookups hit the last one used.
  private struct Page {
    struct Name: Hashable {
      let root: Int32
      let number: Int64
    }

    static var size: Int { 64 }

    let entries: UnsafeMutablePointer<UnsafeMutableRawPointer?>
    let count: UnsafeMutablePointer<Int>

    init() {
      entries = .allocate(capacity: Self.size)
      entries.initialize(repeating: nil, count: Self.size)
      count = .allocate(capacity: 1)
      count.initialize(to: 0)
    }

    func deallocate() {
      entries.deallocate()
      count.deallocate()
    }
  }

  private struct State {
    var pages: [Page.Name: Page] = [:]
    var last: (name: Page.Name, page: Page)?

    @inline(__always)
    mutating func page(_ name: Page.Name) -> Page? {
      if let last, last.name == name { return last.page }
      guard let page: Page = pages[name] else { return nil }
      last = (name, page)
      return page
    }
  }

  private let state: Locked<State> = Locked(State())

  deinit {
    state.withLock { for page in $0.pages.values { page.deallocate() } }
  }

  /// The object with an id in the hierarchy of that root entity.
  func object(withID id: Int64, root: Int32) -> NSManagedObject? {
    state.withLock {
      $0.page(Page.Name(root: root, number: id >> 6))?.entries[Int(id & 63)].flatMap(
        swift_tryRetain)
    }
    .map(Self.take)
  }

  func objects(root: Int32) -> [NSManagedObject] {
    state.withLock { state in
      state.pages.filter { $0.key.root == root }.values.flatMap { page in
        (0..<Page.size).compactMap { page.entries[$0].flatMap(swift_tryRetain) }
      }
    }.map(Self.take)
  }

  /// Files an object under its present key, in place of any other.
  func add(_ object: NSManagedObject) {
    let (id, root): (Int64, Int32) = (object.key.id, object.runtime.rootNumber)
    let address: UnsafeMutableRawPointer = Unmanaged.passUnretained(object).toOpaque()
    state.withLock { state in
      let name: Page.Name = Page.Name(root: root, number: id >> 6)
      let page: Page = state.page(name) ?? Page()
      if page.count.pointee == 0 { state.pages[name] = page }
      if page.entries[Int(id & 63)] == nil { page.count.pointee += 1 }
      page.entries[Int(id & 63)] = address
    }
  }

  /// Takes an object out from under an id, unless another has that id by now.
  ///
  /// It must be called for every id that the object has been filed under, before the object goes.
  func remove(_ object: NSManagedObject, id: Int64) {
    let root: Int32 = object.runtime.rootNumber
    let address: UnsafeMutableRawPointer = Unmanaged.passUnretained(object).toOpaque()
    state.withLock { state in
      let name: Page.Name = Page.Name(root: root, number: id >> 6)
      guard let page = state.page(name), page.entries[Int(id & 63)] == address
      else { return }
      page.entries[Int(id & 63)] = nil
      page.count.pointee -= 1
      guard page.count.pointee == 0 else { return }
      (state.pages[name], state.last) = (nil, nil)
      page.deallocate()
    }
  }

  /// Takes over a reference outside the lock, since releasing it could need the lock.
  private static func take(_ retained: UnsafeMutableRawPointer) -> NSManagedObject {
    Unmanaged.fromOpaque(retained).takeRetainedValue()
  }
}
