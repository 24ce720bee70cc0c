// The PithObjects module.
