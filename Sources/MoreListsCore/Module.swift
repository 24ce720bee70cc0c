// The MoreListsCore module.
