"""Turns a ranking, or a diff, into a little code and many leads within a token budget.

`forecast.py` gives each file and chunk the chance that the change touches it, and `confidence.py` says how
far to trust that. `pieces.py` picks the code that is worth its tokens, `leads.py` points to the rest, and
`packing.py` fits both into the budget. `review_packing.py` gives a diff's hunks their room first.
For a new field or option, `siblings.py` finds existing ones and `layers.py` leads to where they stand.
Start at `forecast.py`.
"""
