// The PithStore module.
