"""Asking git about commits and changes.

Every call goes through `../git_process.py`, which keeps a repository's config from starting a program.
Start with `revisions.py`, which says what changed in a range. `ranges.py` resolves the range, `changes.py`
compares its ends, and `trees.py` reads files from a commit.
"""
