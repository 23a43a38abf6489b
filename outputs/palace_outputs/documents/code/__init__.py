"""The documents that answer questions about code: searches, packs, uses, calls, routes and changes.

Start at `search.py`.
"""
