"""The type of every answer, with a module for each topic.

The docstrings of these classes and their fields are published in `schemas/`, and the class names give the
schemas their names.
Start at `notes.py` for memory, and at `code/` for the answers about code.
"""
