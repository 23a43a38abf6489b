"""Answers to questions about the code, worked out from one snapshot of the index.

`search` ranks files for a query, `pack` chooses the code that fits a budget, and `graph` resolves calls.
Nothing here writes anything. Start at `search/pipeline.py`.
"""
