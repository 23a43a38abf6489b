"""What other sessions and other git worktrees have changed in a file, and whether it overlaps with this work.

Start with `report.py`, which joins logged edits with real changes. `versions.py` finds a file's three
versions, `hunks.py` compares their lines, and `overlap.py` names the symbols and gives the verdict.
"""
