"""Claude Code's hooks, which start sessions, log edits and show notes without the agent having to ask.

Start at `table.py`, which maps each event to its handler. See docs/hooks.md for what each one does.
"""
