"""The MCP server, through which agents call Palace.

Each tool is a plain function in `tools/`, registered by the decorator in `registry.py`; start there.
`server/` carries calls to the tools over stdio or HTTP, and `compat/` offers the tools of other memory
servers.
"""
