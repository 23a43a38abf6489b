"""An index of git history: the words of recent commit messages, and the files that each commit changed.

Start at `view.py`, which is what an answer sees as `index.history`. `store.py` keeps it current with HEAD in
a background thread, `log.py` reads commits from git, `repositories.py` joins those of several clones, and
`tables.py` writes them to their own SQLite file.

The past of one file or range of lines starts at `tracing.py`, which walks the `versions.py` of a file through
their `hunks.py`. `messages.py` cleans and classifies what the commits say.
"""
