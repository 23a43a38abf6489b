"""Starting a session, perhaps to resume a handoff, and answering with its first brief."""

from palace.memory.meta import HandoffMeta, SessionMeta
from palace.memory.records import Record
from palace.memory.sessions import activities, handoffs, hook_sessions, lifecycle
from palace.memory.storage.store import Store
from palace.operations.notes.anchored import notes_in_doubt
from palace.operations.sessions.activity import (
    new_session,
)
from palace.operations.sessions.briefs import SHORT, brief_fields, relevant_notes
from palace.project import Project
from palace_outputs.documents.briefs import WakeUp


def start_session(
    project: Project,
    agent_type: str,
    goal: str = "",
    agent_id: str = "",
    resume: str | None = None,
    previous: str | None = None,
    *,
    join_hooks: bool = False,
) -> WakeUp:
    """Start a session and return its first brief. With `resume`, the session also accepts that handoff.

    `previous` is the caller's open session, which is reused if it started by itself, or has done nothing
    but look for a handoff.
    With `join_hooks`, a session that the same editor's hooks started is joined instead.
    """
    store = project.memory.shared
    handoff = handoffs.get(store, resume) if resume else None
    goal = goal or (handoff.body if handoff else "")
    # What can fail comes first, so that a failure leaves no session behind.
    notes = relevant_notes(project, goal, SHORT)
    doubted = notes_in_doubt(project)
    with store.transaction():
        own = lifecycle.get(store, previous) if previous else None
        if own and lifecycle.is_automatic(own):
            session = lifecycle.claim(store, own, agent_type, goal, agent_id)
        elif hooked := join_hooks and hook_sessions.of_this_client(store):
            session = hook_sessions.join(store, hooked, goal, agent_id)
        elif own and handoff and _only_looked(store, own, handoff, agent_type, agent_id):
            session = store.update(own, body=goal)
        else:
            session = new_session(project, agent_type, goal, agent_id)
        if handoff:
            handoffs.accept(store, handoff.id, session)
    fields = brief_fields(project, session.id, notes, doubted, SHORT)
    addressees = ("", agent_type.strip(), agent_id)
    fields["handoffs"].sort(
        key=lambda h: (h.accepted_by != session.id, h.status != "open", h.to not in addressees)
    )
    return WakeUp(session_id=session.id, resumed=handoff.id if handoff else None, **fields)


def _only_looked(store: Store, session: Record, handoff: Record, agent_type: str, agent_id: str) -> bool:
    return (
        session.status == lifecycle.ACTIVE
        and (lifecycle.agent_of(session), SessionMeta.of(session).agent_id) == (agent_type.strip(), agent_id)
        and HandoffMeta.of(handoff).session_id != session.id
        and not store.count(activities.of_session(session), 1)
        and not handoffs.held_by(store, session)
    )
