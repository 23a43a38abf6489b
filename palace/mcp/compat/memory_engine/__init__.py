"""Memory Engine's tools, which see memory as one tree.

Start at `tools.py`. The mapping from the tree to records is in `tree.py`.
"""
