"""The session that a server's calls belong to, unless they name another."""

import logging
from dataclasses import dataclass

from palace.errors import PalaceError
from palace.mcp.call import Call, ServerState
from palace.memory.sessions import hook_sessions, lifecycle
from palace.memory.storage.sql import UnreachableError
from palace.project.pending_anchors import warn_memory_unavailable

_LISTED = 10


@dataclass
class _Current:
    session_id: str | None = None


def current_session(call: Call) -> str | None:
    """The session that this server started last, unless it has ended; or else that of its client's hooks.

    Over HTTP it is the principal's only live one.
    """
    store, session_id = call.project.memory.shared, _own_session(call.server)
    session = store.get(session_id) if session_id else None
    if not (session and session.status == lifecycle.ACTIVE):
        session = None if call.project.view.principal else hook_sessions.of_this_client(store)
    return session.id if session else None


def required_session(call: Call, given: str | None) -> str:
    if session_id := given or current_session(call):
        return session_id
    who = call.project.view.principal
    if who and (live := lifecycle.live_of(call.project.memory.shared, who.name, _LISTED)):
        choices = ", ".join(f"{each.id} ({lifecycle.agent_of(each)})" for each in live)
        raise PalaceError(f"You have several live sessions. Give your own as `sessionId`: {choices}.")
    problem = "You have no live session" if who else "No session is open"
    raise PalaceError(f"{problem}. Call `session_start`, or give `sessionId`.")


def make_current(call: Call, session_id: str) -> None:
    call.server.kept(_Current).session_id = session_id


def heartbeat(server: ServerState, named: str | None) -> None:
    """Mark the caller's session as active. A failure of memory must not prevent an answer about code."""
    try:
        for session_id in filter(None, {_own_session(server), named}):
            lifecycle.keep_alive(server.project.memory.shared, session_id)
    except UnreachableError as error:
        warn_memory_unavailable(server.project.workspace, error)
    except (PalaceError, OSError) as error:
        logging.getLogger("palace").warning("warning: a session was not renewed: %s", error)


def _own_session(server: ServerState) -> str | None:
    if principal := server.project.view.principal:
        live = lifecycle.live_of(server.project.memory.shared, principal.name, 2)
        return live[0].id if len(live) == 1 else None
    return server.kept(_Current).session_id
