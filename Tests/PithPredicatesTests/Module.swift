// The PithPredicatesTests target.
