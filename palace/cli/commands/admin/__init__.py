"""The commands that set Palace up, maintain its data and serve it. Start at `scan.py`."""
