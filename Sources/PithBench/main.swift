// The PithBench executable.
