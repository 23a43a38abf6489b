"""The settings that people write under `.palace/`.

Start with `settings.py`, which defines and loads them. `guardrails.py` applies the rules about what an agent
may see or edit, `jsonc.py` parses JSON with comments, and `templates.py` holds what `palace init` writes.
"""
