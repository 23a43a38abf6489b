"""Draws a `FloorMap` as an interactive page or as a Mermaid flowchart.

Start at `html.py`, which joins the scripts and styles in `page/` into one file.
"""
