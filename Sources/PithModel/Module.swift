// The PithModel module.
