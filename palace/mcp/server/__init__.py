"""Carries MCP requests to the tools, and their answers back.

Start at `app.py`, which handles each kind of request, and `dispatch.py`, which runs one tool. `stdio.py`
and `http.py` are the two transports.
"""
