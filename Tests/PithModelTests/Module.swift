// The PithModelTests target.
