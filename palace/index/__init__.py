"""The index: a SQLite database of what is in the code, which can always be rebuilt.

Start with `store.py`, whose `IndexStore` brings the index up to date before each answer, and `snapshot.py`,
whose `Index` reads one finished scan. `freshness.py` finds what has changed, `scan/` writes the database,
`watch/` follows changes for a server, and `rooms/` divides the project into named parts. `history/` indexes
the commits, in a file of its own.
"""
