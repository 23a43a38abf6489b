"""Connects Palace to editors and coding agents.

`install/` writes their settings, starting from the table in `install/clients.py`. `hooks/` answers the
events that Claude Code sends, and `doctor.py` checks that the whole setup works.
"""
