// The PithCodegenTests target.
