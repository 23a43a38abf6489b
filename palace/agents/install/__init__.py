"""`palace install` and `palace uninstall`, which add Palace to an editor's settings and take it out again.

Start with `setup.py`. To support another editor, add a row to `clients.py`. Each kind of edit is in
`additions.py`, and leaves the rest of the file as it was, byte for byte. `undo_records.py` remembers what was
done.
"""
