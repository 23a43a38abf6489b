"""What a client's first call does besides its own work: it starts a session and tells of open handoffs."""

import logging
import threading
import time
from dataclasses import dataclass, field
from math import inf

from palace.errors import PalaceError
from palace.mcp.call import ServerState
from palace.mcp.current_session import ensure_session
from palace.mcp.registry import Tool
from palace.memory.records import PROJECT
from palace.memory.sessions import handoffs, lifecycle
from palace.workspace.discovery import PALACE_FOLDER
from palace.workspace.secrets.masking import mask_secrets
from palace.workspace.waiting import Patience, waiting
from palace_scanners.summaries import shorten

_TASK_CHARACTERS = 120
# A question about code doesn't queue behind another writer. `session_log` starts the session if this can't.
_PATIENCE = Patience(seconds=0.05)
_log = logging.getLogger("palace")


@dataclass
class _Visit:
    last_call: float = -inf
    owes_line: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


def arrive(server: ServerState, tool: Tool, named_session: str | None) -> str:
    """Start a session if this is the caller's first call, and return the line that the answer should carry.

    A call after a session's lifetime of silence counts as a first one. The line is offered again until
    `mark_told` is called, because a call may fail or have no room for it.
    """
    if not server.client or server.project.view.space != PROJECT:
        return ""
    visit, now = server.kept(_Visit), time.monotonic()
    with visit.lock, waiting(_PATIENCE):
        is_first = now - visit.last_call > lifecycle.LIFETIME.total_seconds()
        visit.last_call = now
        if is_first and tool.name != "session_start" and not named_session:
            visit.owes_line = _start(server)
        # These answers list the handoffs themselves.
        if tool.name in ("session_start", "brief") or tool.group == "handoff":
            visit.owes_line = False
        line = _handoff_line(server) if visit.owes_line else ""
        visit.owes_line = bool(line)
        return line


def mark_told(server: ServerState) -> None:
    server.kept(_Visit).owes_line = False


def _start(server: ServerState) -> bool:
    """Return whether the caller is new, which it is not if it had a session, and so a brief, already."""
    workspace = server.project.workspace
    # An agent that works in a home folder must not leave a memory there.
    if not (workspace.is_git or (workspace.root / PALACE_FOLDER).is_dir()):
        return True
    try:
        return ensure_session(server)
    except (PalaceError, OSError) as error:
        _log.info("no session was started: %s", error)
        return True


def _handoff_line(server: ServerState) -> str:
    try:
        store = server.project.memory.shared
        found = [each for each in handoffs.unfinished(store) if not handoffs.holder_of(store, each)]
    except (PalaceError, OSError) as error:
        _log.info("handoffs were not read: %s", error)
        return ""
    if not found:
        return ""
    task = shorten(" ".join(mask_secrets(found[0].body).split()), _TASK_CHARACTERS)
    more = f" brief lists {len(found) - 1} more." if len(found) > 1 else ""
    return f"Open handoff: “{task}” If that is your task, call session_start with resume {found[0].id}.{more}"
