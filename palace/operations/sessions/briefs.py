"""Briefs, which say where things stand in the workspace or in one file. They start and end nothing."""

import os
from collections import Counter
from collections.abc import Callable
from typing import Any

from palace.errors import PalaceError
from palace.memory.meta import ActivityMeta, HandoffMeta
from palace.memory.paths import shared_file, shared_path
from palace.memory.records import Selection
from palace.memory.sessions import activities, handoffs, lifecycle
from palace.memory.storage.store import Store
from palace.operations.conflicts.report import conflicts
from palace.operations.conflicts.survey import survey
from palace.operations.notes.anchored import counted_notes_about, notes_in_doubt
from palace.operations.notes.recall import recall
from palace.operations.sessions.activity import (
    describe_activity,
    describe_handoff,
    describe_session,
    left_out,
)
from palace.project import Project
from palace.workspace.declared_roles import why_generated
from palace_outputs.documents.briefs import Brief, FileBrief, HotSpot, WakeUp
from palace_outputs.documents.notes import Note

SHORT = 5
"""Entries in each list of a brief. Handoffs and live agents are all given, as far as the budget allows."""
LONG = 25
_SESSIONS_LOOKED_AT = 100
_GOAL_CHARACTERS = 2000


def wake_up(project: Project, session_id: str) -> WakeUp:
    """The first brief of a session that has no goal yet."""
    fields = brief_fields(
        project, session_id, relevant_notes(project, "", SHORT), notes_in_doubt(project), SHORT
    )
    return WakeUp(session_id=session_id, resumed=None, **fields)


def brief(project: Project, path: str | None = None, session_id: str | None = None) -> Brief | FileBrief:
    if path and shared_path(project.workspace, path):
        return brief_file(project, path, session_id, SHORT)
    notes = relevant_notes(project, "", SHORT)
    return Brief(**brief_fields(project, session_id, notes, notes_in_doubt(project), SHORT))


def brief_file(project: Project, path: str, session_id: str | None = None, most: int = LONG) -> FileBrief:
    project.require_code()
    store, path = project.memory.shared, shared_file(project.workspace, path)
    notes, unread = counted_notes_about(project, path)
    found = conflicts(project, path, session_id)
    is_known = notes or found or store.count(activities.of_file(path), 1)
    if not (is_known or os.path.lexists(project.workspace.root / path)):
        raise PalaceError(f"There is no file {path!r}, and nothing is remembered about one. Check the path.")
    edited, failed = activities.of_file(path, activities.EDIT), activities.of_file(path, activities.FAILURE)
    edits, failures = store.count(edited), store.count(failed)
    recent_edits = [
        each for each in store.find(edited, limit=most) if ActivityMeta.of(each).outcome != "failure"
    ]
    sound_edits = edits - store.count(activities.of_file(path, activities.EDIT | activities.FAILURE))
    unfinished = (each for each in handoffs.unfinished(store) if path in HandoffMeta.of(each).files)
    return FileBrief(
        path=path,
        editable=project.workspace.guardrails.editable(path),
        generated=why_generated(project.workspace, path),
        edits=edits,
        failures=failures,
        conflicts=found,
        handoffs=[describe_handoff(store, each) for each in unfinished],
        notes=notes,
        recent_failures=[describe_activity(each) for each in store.find(failed, limit=most)],
        recent_edits=[describe_activity(each) for each in recent_edits],
        omitted=left_out(
            notes=unread, recentFailures=failures - most, recentEdits=sound_edits - len(recent_edits)
        ),
    )


def relevant_notes(project: Project, goal: str, most: int) -> list[Note]:
    """The notes that match a goal, or the newest if it is empty.

    Handoffs are left out, being listed apart.
    """
    # The full stop keeps a goal that looks like an id from being looked up as one.
    query = f"{goal[:_GOAL_CHARACTERS]}." if goal.strip() else None
    # By keywords, because hooks ask for this and must not wait for a model.
    found = recall(project, query, limit=2 * most, mode="keywords", reads_time=False).records
    return [note for note in found if note.kind != handoffs.HANDOFF][:most]


def brief_fields(
    project: Project,
    session_id: str | None,
    notes: list[Note],
    doubted: list[Note],
    most: int,
    concerns: Callable[[str], bool] | None = None,
) -> dict[str, Any]:
    """The fields of a `Brief`. If `concerns` is given, only work on the files that it accepts is included."""
    store = project.memory.shared

    def touches(files: list[str]) -> bool:
        return concerns is None or any(map(concerns, files))

    unfinished = [describe_handoff(store, each) for each in handoffs.unfinished(store)]
    live = [(each, describe_session(store, each)) for each in lifecycle.live(store, but=session_id)]
    # A client that has only asked questions has no goal or files to report.
    agents = [agent for each, agent in live if agent.files or not lifecycle.is_automatic(each)]
    recent = []
    for session in store.find(Selection(kinds=[lifecycle.SESSION]), "updated", _SESSIONS_LOOKED_AT):
        if lifecycle.state_of(session) != lifecycle.ACTIVE and session.id != session_id:
            past = describe_session(store, session)
            if (past.summary or past.files) and touches(past.files):
                recent.append(past)
        if len(recent) == most:
            break
    shown = {note.id for note in notes}
    doubted = [note for note in doubted if note.id not in shown and touches([note.scope_path])]
    colliding, worktrees = survey(project, session_id, concerns)
    return {
        "conflicts": colliding,
        "worktrees": worktrees,
        "handoffs": sorted((h for h in unfinished if touches(h.files)), key=lambda h: h.status != "open"),
        "agents": [agent for agent in agents if touches(agent.files)],
        "recent_sessions": recent,
        "notes": notes,
        "notes_in_doubt": doubted[:most],
        "hot_spots": [spot for spot in _hot_spots(store) if touches([spot.path])][:most],
        "omitted": left_out(notesInDoubt=len(doubted) - most),
    }


def _hot_spots(store: Store) -> list[HotSpot]:
    recent = activities.recent_on_files(store)
    edits = Counter(each.body for each in recent if ActivityMeta.of(each).kind == "file_edit")
    failures = Counter(each.body for each in recent if ActivityMeta.of(each).outcome == "failure")
    heat = edits + failures + failures
    return [HotSpot(path=path, edits=edits[path], failures=failures[path]) for path, _ in heat.most_common()]
