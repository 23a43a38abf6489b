"""Palace's own MCP tools, with a module for each topic.

A tool's name, description and arguments come from its function, which only calls an operation. Start at
`explore.py`.
"""
