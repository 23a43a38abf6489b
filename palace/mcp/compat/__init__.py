"""The tools of other memory servers, answered from Palace's memory.

An agent set up for MemPalace, Memory Engine, vector-memory or sequential thinking can use Palace unchanged.
Each module keeps that server's tool names and JSON, and translates them to records. `vector_memory.py` is the
simplest to start with, and docs/mcp.md lists the differences.
"""
