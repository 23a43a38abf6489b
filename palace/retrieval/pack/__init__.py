"""Turns a ranking, or a diff, into the excerpts that fit a token budget.

Start at `selection.py`, which orders the chunks of the best files. `packing.py` then fills the budget.
"""
