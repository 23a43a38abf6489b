"""The operations that ask what has changed, since the last scan or over a range of commits.

Start at `check.py`, which tests freshness and guardrails. `change_signal.py` reports what a range affects.
"""
