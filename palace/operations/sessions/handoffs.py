"""Leaving a task for another agent, and taking one."""

from collections.abc import Sequence
from typing import Literal

from palace.memory.records import Selection
from palace.memory.sessions import handoffs, lifecycle
from palace.operations.sessions.activity import describe_handoff, left_out, new_session
from palace.project import Project
from palace_outputs.documents.sessions import Handoff, Handoffs

Status = Literal["open", "accepted", "completed", "all"]
# Unfinished handoffs are all listed. Completed ones pile up for ever.
_COMPLETED_LISTED = 100


def create_handoff(
    project: Project,
    task: str,
    to: str = "",
    context: str = "",
    pending: Sequence[str] = (),
    session_id: str | None = None,
) -> Handoff:
    store = project.memory.shared
    session = lifecycle.get(store, session_id) if session_id else None
    return describe_handoff(store, handoffs.create(store, task, session, to, context, pending))


def list_handoffs(project: Project, status: Status | None = None) -> Handoffs:
    """The handoffs with a status, or all unfinished ones if none is given."""
    store = project.memory.shared
    found, more = handoffs.unfinished(store), 0
    if status in ("completed", "all"):
        selection = Selection(kinds=[handoffs.HANDOFF], statuses=[handoffs.COMPLETED])
        found += store.find(selection, "updated", _COMPLETED_LISTED)
        more = store.count(selection) - _COMPLETED_LISTED
    described = (describe_handoff(store, handoff) for handoff in found)
    return Handoffs(
        handoffs=[handoff for handoff in described if status in (None, "all", handoff.status)],
        omitted=left_out(handoffs=more),
    )


def show_handoff(project: Project, handoff_id: str) -> Handoff:
    store = project.memory.shared
    return describe_handoff(store, handoffs.get(store, handoff_id))


def accept_handoff(project: Project, handoff_id: str, session_id: str | None, agent_type: str) -> Handoff:
    """Only a session can hold a handoff, so a caller that has none is given one, of `agent_type`."""
    store = project.memory.shared
    task = handoffs.get(store, handoff_id).body
    with store.transaction():
        session = (
            lifecycle.unended(store, session_id) if session_id else new_session(project, agent_type, task)
        )
        return describe_handoff(store, handoffs.accept(store, handoff_id, session))


def complete_handoff(
    project: Project, handoff_id: str, summary: str = "", session_id: str | None = None
) -> Handoff:
    store = project.memory.shared
    return describe_handoff(store, handoffs.complete(store, handoff_id, session_id, summary))
