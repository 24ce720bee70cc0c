// The WebTests target.
