"""Palace: a code index and memory for AI coding agents."""
