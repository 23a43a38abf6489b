"""Turns a document's blocks into Markdown for agents, or into terminal text for people.

Start at `markdown.py`. `budget.py` shortens a document until its text fits a token budget.
"""
