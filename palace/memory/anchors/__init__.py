"""Ties a note to a piece of code, and later tells whether that code is the same, changed or gone.

An anchor records the code as it was when the note was written. Start at `tracker.py`, which captures anchors
and locates them again; `following.py` searches for code that was moved or renamed. docs/memory.md describes
the behaviour.
"""
