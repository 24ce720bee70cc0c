// The PithCodegen module.
