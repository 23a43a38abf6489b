"""The commands that work on notes, postmortems, sessions and handoffs. Start at `notes.py`."""
