"""Following file system events, so that a server need not look at every file before each answer.

Start with `watcher.py`. `plan.py` chooses the folders to watch, `streams.py` subscribes to them, and
`events.py` collects what is reported. A sweep, which lists all files afresh, is used whenever the events may
be incomplete.

Commands gain from a process that watches: `channel.py` reaches its `listener.py`, which sends a `reply.py`.
"""
