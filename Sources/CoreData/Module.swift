// The CoreData module.
