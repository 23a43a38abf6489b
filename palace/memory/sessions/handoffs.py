"""Tasks that pass between sessions. Accepting one holds it only for as long as the session lives."""

from collections.abc import Sequence

from palace.errors import PalaceError
from palace.memory.meta import HandoffMeta
from palace.memory.records import Record, Selection
from palace.memory.sessions import activities, lifecycle
from palace.memory.storage.store import Store

HANDOFF = "handoff"
HANDOFFS_PATH = "/project/task-handoff"
OPEN, ACCEPTED, COMPLETED = "open", "accepted", "completed"
# A handoff lists only enough files to say where the work is. The session's log has them all.
_MAX_FILES = 50


def create(
    store: Store,
    task: str,
    session: Record | None,
    to: str = "",
    context: str = "",
    pending: Sequence[str] = (),
) -> Record:
    if not task.strip():
        raise PalaceError("The task is empty. Say what is left to do.")
    meta = HandoffMeta.entries(
        to=to.strip(),
        context=context,
        pending=list(pending),
        from_agent=lifecycle.agent_of(session) if session else "",
        session_id=session.id if session else "",
        files=activities.edited_files(store, session)[:_MAX_FILES] if session else [],
    )
    author = session.author if session else ""
    return store.add(Record.new(HANDOFF, HANDOFFS_PATH, task, status=OPEN, meta=meta, author=author))


def get(store: Store, handoff_id: str) -> Record:
    handoff = store.get(handoff_id.strip())
    if handoff is None or handoff.kind != HANDOFF:
        raise PalaceError(f"There is no handoff {handoff_id[:80]!r}. `brief` shows the open ones.")
    return handoff


def holder_of(store: Store, handoff: Record) -> Record | None:
    """The live session that accepted a handoff. Without one, an unfinished handoff counts as open."""
    session = store.get(HandoffMeta.of(handoff).accepted_by) if handoff.status == ACCEPTED else None
    return session if session and lifecycle.state_of(session) == lifecycle.ACTIVE else None


def unfinished(store: Store) -> list[Record]:
    return store.find(Selection(kinds=[HANDOFF], statuses=[OPEN, ACCEPTED]), "updated")


def held_by(store: Store, session: Record) -> list[Record]:
    return store.find(
        Selection(kinds=[HANDOFF], statuses=[ACCEPTED], meta=HandoffMeta.entries(accepted_by=session.id))
    )


def accept(store: Store, handoff_id: str, session: Record) -> Record:
    with store.transaction():
        handoff = _available(store, handoff_id, session.id)
        store.touch([session.id], "updated_at")
        previous = HandoffMeta.of(handoff).accepted_by
        if previous == session.id:
            return handoff
        meta = HandoffMeta.revised(handoff, accepted_by=session.id, taken_from=previous)
        return store.update(handoff, status=ACCEPTED, meta=meta)


def complete(store: Store, handoff_id: str, session_id: str | None, summary: str) -> Record:
    """Mark a handoff as done. A caller with no session is a person, who may close anyone's task."""
    with store.transaction():
        handoff = _available(store, handoff_id, session_id)
        return store.update(handoff, status=COMPLETED, meta=HandoffMeta.revised(handoff, summary=summary))


def settle(store: Store, session: Record, outcome: str, summary: str, remaining: str) -> list[Record]:
    """Update the handoffs of a session that is ending, and return those that were changed or created.

    A handoff that the session holds is completed if the session succeeded with nothing `remaining`, and is
    otherwise opened again. If it holds none, `remaining` becomes a new handoff.
    """
    held = held_by(store, session)
    if not held:
        parts = (session.body and f"Goal: {session.body}", summary and f"So far: {summary}")
        context = "; ".join(filter(None, parts))
        return [create(store, remaining, session, context=context)] if remaining.strip() else []
    edited = activities.edited_files(store, session)
    settled = []
    for handoff in held:
        before = HandoffMeta.of(handoff)
        files = list(dict.fromkeys([*edited, *before.files]))[:_MAX_FILES]
        if outcome == "success" and not remaining.strip():
            status, meta = COMPLETED, HandoffMeta.revised(handoff, files=files, summary=summary)
        else:
            checkpoint = {"checkpoint": remaining} if remaining.strip() else {}
            status, meta = (
                OPEN,
                HandoffMeta.revised(
                    handoff, files=files, summary=summary or before.summary, **checkpoint, accepted_by=""
                ),
            )
        settled.append(store.update(handoff, status=status, meta=meta))
    return settled


def taken_from(store: Store, session: Record) -> list[Record]:
    """The handoffs that another session took over while this one was expired."""
    return store.find(
        Selection(
            kinds=[HANDOFF], updated_since=session.created_at, meta=HandoffMeta.entries(taken_from=session.id)
        )
    )


def _available(store: Store, handoff_id: str, session_id: str | None) -> Record:
    handoff = get(store, handoff_id)
    if handoff.status == COMPLETED:
        raise PalaceError(f"Handoff {handoff.id} is completed already. `brief` shows the open ones.")
    holder = holder_of(store, handoff)
    if holder and session_id and holder.id != session_id:
        raise PalaceError(
            f"Handoff {handoff.id} was accepted by {lifecycle.agent_of(holder)} (session {holder.id}). "
            "Choose other work: it opens again if that session expires or leaves it unfinished."
        )
    return handoff
