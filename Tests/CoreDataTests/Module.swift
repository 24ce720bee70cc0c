// The CoreDataTests target.
