"""Ranks the files of a repository for a query.

The query is looked up in the index, a few dozen candidate files are chosen, features measure them, and
the ranker adds the measurements up with the weights in `weights.json`.
Start at `pipeline.py`, which has one line for each stage.
"""
