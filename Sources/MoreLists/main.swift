// The MoreLists executable.
