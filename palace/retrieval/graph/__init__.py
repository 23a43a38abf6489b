"""The call graph: who calls what, which types derive from which, and what a change would affect.

A scan stores only what each file says about itself. Calls are resolved here when they are asked for, so an
incremental scan can never leave a stale edge. Start at `calls.py`, whose `Graph` asks `resolver.py` what each
call refers to. `walks.py` and `impact.py` follow those edges further.
"""
