"""The operations that let agents work side by side: sessions, handoffs and briefs.

Start at `start.py`, which starts a session.
"""
