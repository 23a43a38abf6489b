"""The operations that store, search and review notes and postmortems.

Start at `store.py` and `recall.py`.
"""
