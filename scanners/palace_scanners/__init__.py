"""Turns the text of one file into facts: its symbols, imports, calls and search terms.

This package reads no repository and knows nothing of the index; it is internal to Palace. Start at
`scanner.py`, and see `facts.py` for what it returns. `extract/` reads syntax trees, `formats/` reads files
that are not plain code, `languages/` has a folder for each language, and `frameworks/` holds plug-ins.
"""
