// The MoreListsCoreTests target.
