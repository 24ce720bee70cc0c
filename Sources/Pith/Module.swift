// The Pith module.
