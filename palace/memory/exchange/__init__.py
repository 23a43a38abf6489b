"""Reads and writes memory in formats meant for other machines and programs.

Start at `export_format.py`, which defines the file that `palace export` writes. The `go_` modules read the
database of the Go Mind Palace. What they read is merged into a store by `storage/merging.py`.
"""
