// The PithGenerator executable.
