"""The documents that Palace answers with, and their JSON, Markdown and terminal forms.

Start at `document.py`. The types are in `documents/`, `render/` turns them into text, and `map/` draws the
floor map. Only the JSON is public; this package is internal to Palace.
"""
