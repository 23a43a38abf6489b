"""The operations that set up and maintain a project: its settings, its index, its team and its stored data.

Start at `scan.py`, which builds the index.
"""
