"""The operations that put together a context pack for a goal or a diff, and the project's overview.

Start at `pack.py`. `plan.py` decides what a pack would hold, and `notes.py` adds what agents have learned.
"""
