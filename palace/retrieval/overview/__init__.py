"""The parts of a project's overview.

`introduction.py` says what the project is and where it starts. `commands.py` chooses how to build, test, lint
and run it, from what `tasks.py`, `scripts.py` and `conventions.py` find. `goals.py` recognises a goal that
asks for all this.
"""
