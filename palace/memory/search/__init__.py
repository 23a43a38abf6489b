"""Finds records by keywords, by meaning, or by both.

Start at `hybrid.py`, which combines `keywords.py`, `by_code.py` and `vectors.py`. `periods.py` reads dates
and ages. `predicates.py` and `tree_patterns.py` parse the filters that Memory Engine's tools accept.
"""
