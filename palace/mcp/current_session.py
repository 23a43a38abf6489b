"""The session that a server's calls belong to, unless they name another."""

import logging
from dataclasses import dataclass

from palace.mcp.call import Call, ServerState
from palace.memory import hook_sessions, sessions
from palace.workspace.errors import PalaceError


@dataclass
class _Current:
    session_id: str | None = None


def current_session(call: Call) -> str | None:
    """The session that this server started last, unless it has ended; or else that of its client's hooks."""
    store, session_id = call.project.memory.project, call.server.kept(_Current).session_id
    session = store.get(session_id) if session_id else None
    if not (session and session.status == sessions.ACTIVE):
        session = hook_sessions.of_this_client(store)
    return session.id if session else None


def required_session(call: Call, given: str | None) -> str:
    if session_id := given or current_session(call):
        return session_id
    raise PalaceError("No session is open. Call `session_start`, or give `sessionId`.")


def make_current(call: Call, session_id: str) -> None:
    call.server.kept(_Current).session_id = session_id


def heartbeat(server: ServerState, named: str | None) -> None:
    """Any call is a sign of life. Trouble with memory must not cost the caller an answer about code."""
    for session_id in filter(None, {server.kept(_Current).session_id, named}):
        try:
            sessions.keep_alive(server.project.memory.project, session_id)
        except (PalaceError, OSError) as error:
            logging.getLogger("palace").warning("warning: session %s was not renewed: %s", session_id, error)
