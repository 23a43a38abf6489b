"""The session that a server's calls belong to, unless they name another."""

import logging
from contextlib import suppress
from dataclasses import dataclass

from palace.errors import PalaceError
from palace.mcp.call import Call, ServerState
from palace.memory.meta import SessionMeta
from palace.memory.records import Record
from palace.memory.sessions import activities, handoffs, hook_sessions, lifecycle
from palace.memory.storage.sql import UnreachableError
from palace.memory.storage.store import Store
from palace.project.pending_anchors import warn_memory_unavailable

_LISTED = 10


@dataclass
class _Current:
    session_id: str | None = None


def current_session(call: Call) -> str | None:
    """The session that this server started last, unless it has ended; or else that of its client's hooks.

    The hooks' session also comes before one that started by itself. Over HTTP the current session is the
    principal's only live one.
    """
    return _current(call.server)


def ensure_session(server: ServerState) -> bool:
    """Start a session unless the caller has one, and return whether one was started."""
    project, who = server.project, server.project.view.principal
    store = project.memory.shared

    def has_session() -> bool:
        return bool(lifecycle.live_of(store, who.name, 1) if who else _current(server))

    if has_session():
        return False
    # Parallel calls, perhaps to several replicas, must start only one.
    with store.transaction():
        if has_session():
            return False
        automatic = SessionMeta.entries(automatic=True)
        session = lifecycle.start(store, project.workspace, server.client, extra=automatic)
        server.kept(_Current).session_id = session.id
    return True


def adopt(call: Call, session_id: str) -> None:
    """Make a session that the caller named current, unless this server has started one on request."""
    store, current = call.project.memory.shared, current_session(call)
    own = store.get(current) if current else None
    if own is None or (own.id != session_id and lifecycle.is_automatic(own) and _end_if_unused(store, own)):
        make_current(call, session_id)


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


def _current(server: ServerState) -> str | None:
    store, session_id = server.project.memory.shared, _own_session(server)
    own = store.get(session_id) if session_id else None
    own = own if own and own.status == lifecycle.ACTIVE else None
    may_give_way = not server.project.view.principal and (own is None or lifecycle.is_automatic(own))
    hooked = hook_sessions.of_this_client(store) if may_give_way else None
    # An editor with no hook for the start of a session starts one at its first edit.
    if hooked and (own is None or _end_if_unused(store, own)):
        return hooked.id
    return own.id if own else None


def _end_if_unused(store: Store, session: Record) -> bool:
    if store.count(activities.of_session(session), 1) or handoffs.held_by(store, session):
        return False
    # If memory can't be written now, the session expires instead.
    with suppress(PalaceError), store.database.impatient():
        lifecycle.end(store, session, "", "")
    return True


def _own_session(server: ServerState) -> str | None:
    if principal := server.project.view.principal:
        live = lifecycle.live_of(server.project.memory.shared, principal.name, 2)
        return live[0].id if len(live) == 1 else None
    return server.kept(_Current).session_id
