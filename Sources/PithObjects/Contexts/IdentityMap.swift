/// One hierarchy's objects by id, held weakly.
///
/// Ids are mostly consecutive, so they are kept in pages, and most lookups hit the last page used.
struct IdentityMap {
  private struct Entry {
    weak var object: NSManagedObject?
  }

  private final class Page {
    static var size: Int { 64 }

    let entries: UnsafeMutableBufferPointer<Entry> = .allocate(capacity: Page.size)

    init() {
      entries.initialize(repeating: Entry())
    }

    deinit {
      entries.deinitialize().deallocate()
    }
  }

  private var pages: [Int64: Page] = [:]
  private var last: (number: Int64, page: Page)?
  /// The number of pages at which those without a live object are dropped.
  private var sweepThreshold: Int = 64

  subscript(id: Int64) -> NSManagedObject? {
    mutating get { page(id >> 6)?.entries[Int(id & 63)].object }
    set {
      guard let page = page(id >> 6) ?? (newValue == nil ? nil : addPage(id >> 6)) else { return }
      page.entries[Int(id & 63)].object = newValue
    }
  }

  var objects: [NSManagedObject] {
    pages.values.flatMap { $0.entries.compactMap(\.object) }
  }

  @inline(__always)
  private mutating func page(_ number: Int64) -> Page? {
    if let last, last.number == number { return last.page }
    guard let page: Page = pages[number] else { return nil }
    last = (number, page)
    return page
  }

  private mutating func addPage(_ number: Int64) -> Page {
    if pages.count >= sweepThreshold {
      pages = pages.filter { $0.value.entries.contains { $0.object != nil } }
      sweepThreshold = max(64, 2 * pages.count)
    }
    let page: Page = Page()
    pages[number] = page
    last = (number, page)
    return page
  }
}
