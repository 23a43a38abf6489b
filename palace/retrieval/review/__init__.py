"""Reads a change as a reviewer does: what it edited, and what it may have forgotten.

`comparison.py` compares two versions of a file, and `hunks.py` shows each edit inside its symbol.
`changed_names.py` finds the signatures that changed and the names that went, `remaining_uses.py` finds their
uses that the change left alone, and `companions.py` the files that usually change too.
"""
