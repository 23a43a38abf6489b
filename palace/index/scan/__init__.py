"""Writing the index.

Start with `update.py`, which runs one scan in one transaction. It hands the changed files to the worker
processes of `pool.py`, where `indexer.py` parses each. `linking.py` then turns imports into edges between
files.
"""
