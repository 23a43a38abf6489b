"""Keeps records in SQLite or PostgreSQL, with the same queries for both.

Start at `store.py`, which reads and writes one space of records with one caller's rights. `sql.py` defines
what a database must provide, and `databases.py` decides which databases a checkout uses.
"""
