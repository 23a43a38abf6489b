"""What agents and people have learned about a project, and who is working on what.

Unlike the index, memory cannot be rebuilt. Every note, session, handoff and fact is one `Record`. Start at
`records.py` for that type and `meta.py` for what each kind adds to it, then read `memory.py`, through which
operations reach the stores. `storage/` holds the databases, `notes/` and `sessions/` the rules for each kind
of record, and `anchors/` ties notes to code.
"""
