"""The features that the ranker weighs.

A feature is a small function that gives each candidate a number, and `weights.json` says how much that number
counts. Each module holds the features of one topic; importing it registers them. Start at `registry.py`.
"""

from palace.retrieval.search.features import guesses, history, names, neighbours, paths, roles, text
from palace.retrieval.search.features.registry import FILE_FEATURES

__all__ = ["FILE_FEATURES", "guesses", "history", "names", "neighbours", "paths", "roles", "text"]
