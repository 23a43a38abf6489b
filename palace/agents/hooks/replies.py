"""Puts a handler's output into the form that a client reads, and chooses which of several hooks answers."""

import os
from pathlib import Path
from typing import Any

from palace.agents.hooks.clients import HOOK_CLIENTS, HookClient
from palace.agents.hooks.message import Message, Output

MAX_CHARACTERS = 9500
"""Clients cut added context at about 10,000 characters."""
_MOST_BYTES = 1_000_000


def reply(message: Message, output: Output) -> dict[str, Any]:
    client = message.client
    answer: dict[str, Any] = {}
    for field, value in output.items():
        for place in client.fields.get(field, ()):
            outer, _, key = place.rpartition(".")
            if outer:
                answer.setdefault(outer, {"hookEventName": client.event_name(message.event)})[key] = value
            else:
                answer[key] = value
    return answer


def as_context(output: Output) -> Output:
    """Turn a question for the user into a warning for the agent."""
    texts = (output.get("permissionDecisionReason"), output.get("additionalContext"))
    return {"additionalContext": "\n\n".join(filter(None, texts))} if output else {}


def is_left_to_another(message: Message, named: HookClient, root: str | Path) -> bool:
    """Say whether the sender also runs another of Palace's hooks for this event, which should answer.

    The sender's own hook comes first, then those of the clients in `also_runs`, and then the plug-in's.
    """
    order = [message.client.name, *message.client.also_runs]
    earlier = order if os.environ.get("CLAUDE_PLUGIN_ROOT") else order[: order.index(named.name)]
    folder = Path(message.start_folder or root)
    return any(_has_hook(folder, HOOK_CLIENTS[name], message.event) for name in earlier)


def _has_hook(folder: Path, client: HookClient, event: str) -> bool:
    if not (os.path.isfile(path := folder / client.file) and os.access(path, os.R_OK)):
        return False
    with path.open("rb") as file:
        return client.command(event).encode() in file.read(_MOST_BYTES)
