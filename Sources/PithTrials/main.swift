// The PithTrials executable.
