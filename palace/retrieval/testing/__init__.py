"""The tests that would notice a change, and the commands that run them.

Start at `selection.py`, which ranks test files and cuts the list. `reach.py` follows uses from the changed
symbols up to tests, and `cases.py` tells tests from their helpers. `commands.py` finds each test's runner in
the table in `runners.py`. Palace never runs these commands.
"""
