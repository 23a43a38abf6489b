"""The operations that answer questions about code: search, context packs, symbols, calls and rooms.

Start at `explore.py` for search, and at `pack.py` for context packs.
"""
