"""Records of agents at work: their sessions, what they did, and the tasks that they hand to each other.

Start at `lifecycle.py`, which starts, expires and ends a session. `activities.py` logs its work, and
`handoffs.py` passes unfinished tasks on.
"""
