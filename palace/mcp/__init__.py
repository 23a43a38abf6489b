"""The MCP server: tools are plain functions in `tools/`, and the rest carries calls to them."""
