"""Finds records by keywords, by meaning, or by both.

Start at `hybrid.py`, which combines `keywords.py` and `vectors.py`. `predicates.py` and `tree_patterns.py`
parse the filters that Memory Engine's tools accept.
"""
