// The PithTool executable.
