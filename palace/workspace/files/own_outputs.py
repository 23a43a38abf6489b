"""Recognises Palace's exports and packs by their first bytes, whatever they are called and wherever they lie.

Both hold notes. If they were indexed, anyone who may read the code could read memory through them, and a pack
would compete in a search with the code that it quotes.
"""

import re

START_BYTES = 16 * 1024
"""How much of a file decides. A pack's title holds its goal, which can be long."""

RULES_BEGIN, RULES_END = "<!-- palace:begin -->", "<!-- palace:end -->"
"""Enclose what `palace install` adds to a file of rules."""

_START = re.compile(
    # An export or a JSON pack, perhaps reformatted.
    r'\{[^{}\[]*"kind"\s*:\s*"palace/(memory-export|context-pack)"'
    # A Markdown pack.
    r"|Match: (strong|fair|weak)\.(\r?\n| Not in this repository: | Nothing here fits )"
    # A Markdown pack from release 0.1.0.
    r"|# Context pack\b.*\s+Scan [0-9a-f]{12} of \d{4}-"
)


def is_own_output(data: bytes) -> bool:
    # PowerShell redirects to UTF-16. Without its zero bytes and its mark, that reads as ASCII too.
    start = data[:START_BYTES].replace(b"\0", b"").decode("ascii", errors="ignore")
    return bool(_START.match(start.lstrip()))


def is_only_own_rules(text: str) -> bool:
    before, _, rest = text.partition(RULES_BEGIN)
    return bool(rest) and not (before + rest.partition(RULES_END)[2]).strip()
