"""The commands, as plain functions that parse flags and call one operation.

They are grouped into `code`, `memory` and `admin`. Start at `palace/cli/table.py`, which maps the words that
a user types to these functions.
"""
