// The MoreListsWeb module.
