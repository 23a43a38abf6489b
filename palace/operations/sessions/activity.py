"""Logging a session's work, warning of other sessions' edits, and ending a session."""

import os

from palace.errors import PalaceError
from palace.memory.meta import ActivityMeta, HandoffMeta, SessionMeta, ThoughtMeta
from palace.memory.paths import shared_file
from palace.memory.records import Record, Selection
from palace.memory.sessions import activities, handoffs, lifecycle
from palace.memory.sessions.activities import ActivityKind
from palace.memory.storage.store import Store
from palace.operations.arguments import positive
from palace.operations.conflicts.overlap import Intent
from palace.operations.conflicts.report import conflicts, only_logged
from palace.operations.notes.anchored import counted_notes_about
from palace.operations.notes.guidance import file_guidance
from palace.project import Project
from palace.workspace.declared_roles import why_generated
from palace_outputs.documents.briefs import EditContext
from palace_outputs.documents.sessions import (
    Activity,
    Conflicts,
    Handoff,
    Logged,
    Session,
    SessionEnded,
    SessionHistory,
    Sessions,
)

THOUGHTS_PATH = "/project/thoughts"


def new_session(project: Project, agent_type: str, goal: str = "", agent_id: str = "") -> Record:
    return lifecycle.start(project.memory.shared, project.workspace, agent_type, goal, agent_id)


def only_live_session(project: Project) -> str:
    live = lifecycle.live(project.memory.shared)
    # A person at the command line doesn't mean the session that an open editor started by itself.
    live = [each for each in live if not lifecycle.is_automatic(each)] or live
    if not live:
        raise PalaceError("No session is live. Run `palace session start`, or give an expired one's id.")
    if len(live) > 1:
        choices = ", ".join(f"{each.id} ({lifecycle.agent_of(each)})" for each in live[:10])
        raise PalaceError(f"{len(live)} sessions are live. Give the id of one: {choices}.")
    return live[0].id


def log_activity(
    project: Project, session_id: str, kind: ActivityKind, target: str, outcome: str = "", details: str = ""
) -> Logged:
    if not target.strip():
        raise PalaceError("The target is empty. Give the file, the query or the command.")
    if kind in activities.FILE_KINDS:
        target = shared_file(project.workspace, target, sees_code=project.sees_code)
    activity = activities.log(project.memory.shared, session_id, kind, target, outcome, details)
    session_id = ActivityMeta.of(activity).session_id
    others = conflicts(project, target, session_id) if kind == "file_edit" else []
    return Logged(id=activity.id, session_id=session_id, kind=kind, target=target, conflicts=others)


def check_conflicts(
    project: Project, path: str, session_id: str | None = None, symbol: str = ""
) -> Conflicts:
    own = lifecycle.get(project.memory.shared, session_id).id if session_id else None
    path = shared_file(project.workspace, path, sees_code=project.sees_code)
    exists = not project.sees_code or os.path.lexists(project.workspace.root / path)
    found = conflicts(project, path, own, Intent(symbol=symbol.strip()))
    if symbol.strip() and {each.overlaps for each in found if each.symbols} == {None}:
        project.workspace.warn(f"{path} has no symbol {symbol!r}. Check its name, unless it is new.")
    return Conflicts(path=path, exists=exists, conflicts=found)


def end_session(
    project: Project, session_id: str, outcome: str = "", summary: str = "", handoff: str = ""
) -> SessionEnded:
    store, outcome = project.memory.shared, activities.outcome_of(outcome)
    with store.transaction():
        session = lifecycle.end(store, lifecycle.unended(store, session_id), outcome, summary)
        settled = handoffs.settle(store, session, outcome, summary, handoff)
    return SessionEnded(
        session_id=session.id,
        outcome=outcome,
        handoffs=[describe_handoff(store, each) for each in settled],
        taken_over=[each.id for each in handoffs.taken_from(store, session)],
    )


def save_conclusion(project: Project, thought: str, session_id: str | None) -> str:
    """Store the last step of a chain of thought, and log it in the session's history. Returns the record's
    id.
    """
    store = project.memory.shared
    with store.transaction():
        author = lifecycle.get(store, session_id).author if session_id else ""
        meta = ThoughtMeta.entries(session_id=session_id) if session_id else {}
        saved = store.add(Record.new("thought", THOUGHTS_PATH, thought, meta=meta, author=author))
        if session_id:
            activities.log(store, session_id, "thought", thought, "", saved.id)
    return saved.id


def list_sessions(project: Project, active: bool = False, limit: int = 20) -> Sessions:

    store = project.memory.shared
    selection = lifecycle.live_selection() if active else Selection(kinds=[lifecycle.SESSION])
    found = store.find(selection, "updated", positive("limit", limit))
    return Sessions(
        sessions=[describe_session(store, session) for session in found],
        omitted=left_out(sessions=store.count(selection) - len(found)),
    )


def session_history(project: Project, session_id: str, limit: int = 50) -> SessionHistory:

    store = project.memory.shared
    session = lifecycle.get(store, session_id)
    selection = activities.of_session(session)
    found = store.find(selection, limit=positive("limit", limit))
    return SessionHistory(
        session=describe_session(store, session),
        activities=[describe_activity(each) for each in found],
        omitted=left_out(activities=store.count(selection) - len(found)),
    )


def left_out(**counts: int) -> dict[str, int]:
    return {name: count for name, count in counts.items() if count > 0}


def describe_session(store: Store, session: Record) -> Session:
    meta = SessionMeta.of(session)
    return Session(
        session_id=session.id,
        agent_type=lifecycle.agent_of(session),
        goal=session.body,
        status=lifecycle.state_of(session),
        started_at=session.created_at,
        last_active_at=session.updated_at,
        files=activities.edited_files(store, session),
        agent_id=meta.agent_id,
        worktree=meta.worktree,
        outcome=meta.outcome,
        summary=meta.summary,
    )


def describe_activity(activity: Record) -> Activity:
    meta = ActivityMeta.of(activity)
    return Activity(
        target=activity.body,
        created_at=activity.created_at,
        session_id=meta.session_id,
        agent_type=meta.agent_type,
        kind=meta.kind,
        outcome=meta.outcome,
        details=meta.details,
    )


def describe_handoff(store: Store, handoff: Record) -> Handoff:
    abandoned = handoff.status == handoffs.ACCEPTED and not handoffs.holder_of(store, handoff)
    meta = HandoffMeta.of(handoff)
    return Handoff(
        id=handoff.id,
        task=handoff.body,
        status=handoffs.OPEN if abandoned else handoff.status,
        accepted_by="" if abandoned else meta.accepted_by,
        pending=meta.pending,
        files=meta.files,
        created_at=handoff.created_at,
        updated_at=handoff.updated_at,
        from_agent=meta.from_agent,
        to=meta.to,
        context=meta.context,
        checkpoint=meta.checkpoint,
        summary=meta.summary,
    )


def edit_context(project: Project, path: str, session_id: str) -> EditContext:
    """What a hook tells an agent before an edit: only the notes and conflicts of this file, which need no
    index. What other worktrees have changed is told apart from this, since it depends on the edit.
    """
    notes, unread = counted_notes_about(project, path)
    guidance, more = file_guidance(project, path)
    return EditContext(
        path=path,
        generated=why_generated(project.workspace, path),
        conflicts=only_logged(project, path, session_id),
        postmortems=[note for note in notes if note.kind == "postmortem"],
        notes=[note for note in notes if note.kind != "postmortem"],
        guidance=guidance,
        omitted=left_out(notes=unread, guidance=more),
    )
