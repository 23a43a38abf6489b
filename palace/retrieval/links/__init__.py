"""Links by name: one file provides a name, such as a route, and files that import nothing from it use it.

Nothing here is stored by a scan. Candidate files are picked by their words and parsed when a question needs
them. What is particular to a framework is in `palace_scanners/frameworks/`. Start at `routes.py`.
"""
