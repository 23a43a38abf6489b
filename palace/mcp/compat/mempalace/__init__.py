"""MemPalace's tools, which see memory as drawers of text, filed in the rooms of wings.

Start at `drawers.py`. The mapping from wings and rooms to records is in `palace.memory.wings`.
"""
