"""A module per group of tools. The registry finds them; see `palace.mcp.registry.tool`."""
