"""The operations that answer questions about code: search, symbols, uses, calls, history, routes and rooms.

Start at `explore.py`.
"""
