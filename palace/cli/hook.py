"""`palace hook`. It runs before every edit, so `main` calls `run_hook` without loading typer."""

import json
import os
import sys
from contextlib import suppress

from palace.agents.hooks.table import answer
from palace.workspace.waiting import Patience, waiting

MAX_INPUT_BYTES = 64_000_000
"""The limit is high because an event holds the whole text that the agent is writing."""
LOCK_SECONDS = 0.5
"""How long a hook waits for a lock, since the agent waits for the hook."""


@waiting(Patience(LOCK_SECONDS))
def run_hook(arguments: list[str]) -> int:
    """Answer one hook and return 0. Any other code shows as a failure, and 2 blocks the agent's tool call."""
    try:
        event, *rest = arguments or [""]
        words = [part for word in rest for part in (word.split("=", 1) if word.startswith("--") else [word])]
        options = dict(zip(words[::2], words[1::2], strict=False))
        message = json.loads(sys.stdin.buffer.read(MAX_INPUT_BYTES))
        if output := answer(event, message, options.get("--root"), options.get("--client")):
            os.write(1, f"{json.dumps(output)}\n".encode())
    except Exception as error:
        with suppress(OSError):
            os.write(2, f"palace hook did nothing: {ascii(str(error))[1:-1][:500]}\n".encode())
    return 0
