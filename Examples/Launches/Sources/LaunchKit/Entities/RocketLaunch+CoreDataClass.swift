import CoreData
import Foundation

@objc(RocketLaunch)
public class RocketLaunch: NSManagedObject {}
