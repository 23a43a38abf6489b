"""The log of what sessions did.

An activity's path is its session's, and its scope is its file. The database indexes both, so looking up
either is fast.
"""

from datetime import timedelta
from typing import Literal

from palace.memory.meta import ActivityMeta
from palace.memory.records import Record, Selection, scope_key
from palace.memory.sessions import lifecycle
from palace.memory.storage.store import Store
from palace.workspace.clock import timestamp

ActivityKind = Literal["file_read", "file_edit", "search", "command"]
ACTIVITY = "activity"
BRIEFED = "briefed"
"""The kind of activity that is logged when a hook has shown the session a file's notes."""
FILE_KINDS = ("file_read", "file_edit", BRIEFED)
EDIT = ActivityMeta.entries(kind="file_edit")
FAILURE = ActivityMeta.entries(outcome="failure")

# Hot spots are about the present, and must cost the same however long the history is.
_HOT_PERIOD = timedelta(days=30)
_HOT_ACTIVITIES = 1000
_OUTCOMES = {
    **dict.fromkeys(("success", "succeeded", "successful", "ok", "done", "completed"), "success"),
    **dict.fromkeys(("failure", "failed", "fail", "error"), "failure"),
}


def outcome_of(word: str) -> str:
    """The usual words for success and failure become those two. Any other is kept."""
    return _OUTCOMES.get(word.strip().lower(), word.strip())


def log(store: Store, session_id: str, kind: str, target: str, outcome: str, details: str) -> Record:
    scope = scope_key("file", target) if kind in FILE_KINDS else scope_key("session", session_id)
    with store.transaction():
        session = lifecycle.unended(store, session_id)
        meta = ActivityMeta.entries(
            session_id=session.id,
            agent_type=lifecycle.agent_of(session),
            kind=kind,
            outcome=outcome_of(outcome),
            details=details,
        )
        store.touch([session.id], "updated_at")
        return store.add(
            Record.new(
                ACTIVITY,
                _path(session),
                target,
                scope=scope,
                meta=meta,
                author=session.author,
                confidence=0.0,
            )
        )


def of_session(session: Record) -> Selection:
    return Selection(path=_path(session))


def of_file(path: str, meta: dict[str, str] | None = None) -> Selection:
    return Selection(kinds=[ACTIVITY], scope=scope_key("file", path), meta=meta or {})


def on_file(store: Store, session: Record, path: str) -> list[Record]:
    """A session's activities on one file, the newest first."""
    return store.find(Selection(path=_path(session), scope=scope_key("file", path)))


def edited_files(store: Store, session: Record) -> list[str]:
    """The files that a session edited, the most edited first."""
    scopes = store.tally("scope", Selection(path=_path(session), meta=EDIT))
    return [scope.removeprefix("file:") for scope in scopes]


def live_edits(store: Store, path: str, but: str | None) -> list[tuple[Record, Record]]:
    """Each live session that edited the file, with its last edit. The latest first."""
    scope = scope_key("file", path)
    found = [
        (session, edit)
        for session in lifecycle.live(store, but)
        for edit in store.find(Selection(path=_path(session), scope=scope, meta=EDIT), limit=1)
    ]
    return sorted(found, key=lambda pair: pair[1].created_at, reverse=True)


def recent_on_files(store: Store) -> list[Record]:
    recent = Selection(kinds=[ACTIVITY], updated_since=timestamp(_HOT_PERIOD))
    return [each for each in store.find(recent, "updated", _HOT_ACTIVITIES) if each.scope.startswith("file:")]


def _path(session: Record) -> str:
    return f"{lifecycle.SESSIONS_PATH}/{session.id}"
