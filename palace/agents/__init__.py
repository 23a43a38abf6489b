"""Setting up coding agents, and the hooks that they call."""
