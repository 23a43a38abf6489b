"""Starting and ending sessions.

A session's `updated_at` is its last sign of life. It counts as expired when that is too long ago, so nothing
has to be written when an agent dies.
"""

from dataclasses import replace
from datetime import timedelta

from palace.errors import PalaceError
from palace.memory.meta import SessionMeta
from palace.memory.records import Record, Selection
from palace.memory.storage.store import Store
from palace.workspace.clock import timestamp
from palace.workspace.workspace import Workspace

SESSION = "session"
SESSIONS_PATH = "/project/sessions"
ACTIVE, EXPIRED, ENDED = "active", "expired", "ended"
LIFETIME = timedelta(minutes=30)
HEARTBEAT = timedelta(minutes=1)


def start(
    store: Store,
    workspace: Workspace,
    agent_type: str,
    goal: str = "",
    agent_id: str = "",
    extra: dict[str, str] | None = None,
) -> Record:
    if not (agent_type := agent_type.strip()):
        raise PalaceError("The agent's type is empty. Give a name such as claude-code.")
    meta = SessionMeta.entries(agent_type=agent_type, agent_id=agent_id, worktree=workspace.worktree_name)
    meta |= extra or {}
    if store.actor:
        meta |= SessionMeta.entries(principal=store.actor)
    author = agent_id or agent_type
    return store.add(Record.new(SESSION, SESSIONS_PATH, goal, meta=meta, author=author, confidence=0.0))


def is_automatic(session: Record) -> bool:
    return session.status == ACTIVE and SessionMeta.of(session).automatic


def claim(store: Store, session: Record, agent_type: str, goal: str, agent_id: str) -> Record:
    """Give a session that started by itself its agent's own name and goal. It keeps what it has logged."""
    agent_type = agent_type.strip() or agent_of(session)
    meta = SessionMeta.revised(session, "automatic", agent_type=agent_type, agent_id=agent_id)
    return store.update(session, body=goal, meta=meta, author=agent_id or agent_type)


def end(store: Store, session: Record, outcome: str, summary: str) -> Record:
    meta = SessionMeta.revised(session, outcome=outcome, summary=summary)
    return store.update(session, status=ENDED, valid_to=timestamp(), meta=meta)


def get(store: Store, session_id: str) -> Record:
    session = store.get(session_id.strip())
    if session is None or session.kind != SESSION:
        raise PalaceError(f"There is no session {session_id[:80]!r}. Check the id, or start a session.")
    return session


def unended(store: Store, session_id: str) -> Record:
    session = get(store, session_id)
    if session.status != ACTIVE:
        raise PalaceError(f"Session {session.id} has ended. Start another.")
    return session


def state_of(session: Record) -> str:
    return (
        EXPIRED if session.status == ACTIVE and session.updated_at < timestamp(LIFETIME) else session.status
    )


def agent_of(session: Record) -> str:
    agent_type = SessionMeta.of(session).agent_type
    return session.author if agent_type is None else agent_type


def live_selection() -> Selection:
    return Selection(kinds=[SESSION], statuses=[ACTIVE], updated_since=timestamp(LIFETIME))


def live(store: Store, but: str | None = None) -> list[Record]:
    """The live sessions other than `but`, the most recently active first."""
    return [session for session in store.find(live_selection(), "updated") if session.id != but]


def live_of(store: Store, principal: str, limit: int) -> list[Record]:
    return store.find(
        replace(live_selection(), meta=SessionMeta.entries(principal=principal)), "updated", limit
    )


def keep_alive(store: Store, session_id: str) -> None:
    """Record a sign of life, which also revives an expired session.

    This writes at most once a minute, and gives up instead of waiting for another writer.
    """
    session = store.get(session_id)
    is_open = session and (session.kind, session.status) == (SESSION, ACTIVE)
    if session and is_open and session.updated_at < timestamp(HEARTBEAT):
        with store.database.impatient():
            store.touch([session.id], "updated_at")
