// The PithToolTests target.
