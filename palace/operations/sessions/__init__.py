"""Operations for agents at work: sessions, handoffs, briefs and transcripts.

Start at `start.py`, which begins a session, and `activity.py`, which logs its work and ends it. `briefs.py`
and `file_context.py` tell an agent where things stand.
"""
