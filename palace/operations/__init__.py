"""Everything that a user can ask Palace to do.

An operation is a function that takes a `Project` and typed arguments, and returns a document. The command
line, the MCP server and the Python API all call the same one. Start at `code/explore.py`.
"""
