"""The commands that answer questions about code. Start at `explore.py`."""
