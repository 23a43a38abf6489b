"""What a team has written about its code: decision records, nested `AGENTS.md` files and editors' rules.

Start at `finder.py`, which finds those that apply to a file. They are read in place on each request, without
the index or memory, so that the hook before an edit can ask for them. `decisions.py` and `rules.py` each
understand one kind, and `markup.py` holds what they share.
"""
