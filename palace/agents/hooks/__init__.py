"""The hooks, which start sessions, log edits and show notes without the agent having to ask.

Start at `table.py`, which maps each event to its handler. `clients.py` has a row for each client, by which
`message.py` reads the input and `replies.py` writes the answer. docs/editors.md says what each hook does.
"""
