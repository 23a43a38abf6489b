"""An index of git history: the words of recent commit messages, and the files that each commit changed.

Start at `view.py`, which is what an answer sees as `index.history`. `store.py` keeps it current with HEAD in
a background thread, `log.py` reads commits from git, and `tables.py` writes them to their own SQLite file.
"""
