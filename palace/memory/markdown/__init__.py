"""Makes Markdown files searchable as memory: the team's notes in .palace/notes, and linked folders.

The files are the source of truth. Palace keeps copies of them as records in a rebuildable database, and
refreshes a copy when its file changes. Start at `copies.py`.
"""
