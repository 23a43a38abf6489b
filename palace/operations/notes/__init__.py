"""Operations on knowledge: storing, recalling, reviewing and linking notes and postmortems.

Each checks its arguments, applies the rules in `palace.memory`, and returns a document. Start at `store.py`
and `recall.py`. `anchored.py` turns records into the notes that answers show.
"""
