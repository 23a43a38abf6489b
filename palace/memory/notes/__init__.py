"""The rules for knowledge: notes, postmortems, facts and personal learnings.

Start at `writing.py`, which adds a note, recognises one that is already stored, and supersedes old ones.
`contradictions.py` finds notes that disagree, and `decay.py` lowers the confidence of unused learnings.
"""
