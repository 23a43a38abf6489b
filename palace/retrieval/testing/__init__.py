"""The tests that would notice a change, and the commands that run them. Start at `selection.py`."""
