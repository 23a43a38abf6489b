"""A briefing on a file, a room, a task or the workspace, in one of three styles."""

from collections.abc import Callable, Iterator
from typing import Literal

from msgspec.structs import replace

from palace.errors import PalaceError
from palace.memory.paths import shared_file
from palace.operations.notes.anchored import DOUBT, by_importance, notes_in_doubt, room_of
from palace.operations.notes.recall import recall
from palace.operations.notes.scopes import checked_scope
from palace.operations.sessions.briefs import LONG, SHORT, brief_fields, brief_file, relevant_notes
from palace.project import Project
from palace.workspace.declared_roles import why_generated
from palace_outputs.documents.briefs import Briefing
from palace_outputs.documents.notes import Note
from palace_outputs.phrases import counted

Context = Literal["file", "room", "task", "workspace"]
Style = Literal["summary", "detailed", "actionable"]
_NEWEST_NOTES = 200


def briefing(
    project: Project,
    context: Context | None = None,
    subject: str = "",
    style: Style = "summary",
    session_id: str | None = None,
) -> Briefing:
    context = context or ("file" if subject else "workspace")
    if context != "workspace" and not subject.strip():
        raise PalaceError(f"A briefing on a {context} needs `contextPath`. Say which {context}.")
    most = LONG if style == "detailed" else SHORT
    subject, notes, concerns = _focus(project, context, subject, most)
    doubted = notes_in_doubt(project, [subject] if context == "file" else None)
    if context == "task":
        doubted = [note for note in notes if note.anchor in DOUBT]
    fields = brief_fields(project, session_id, notes[:most], doubted, most, concerns)
    if len(notes) > most:
        fields["omitted"]["notes"] = len(notes) - most
    generated = why_generated(project.workspace, subject) if context == "file" else ""
    document = Briefing(
        context=context, subject=subject, generated=generated, style=style, actions=[], **fields
    )
    return replace(document, actions=list(_actions(document))) if style == "actionable" else document


def _focus(
    project: Project, context: Context, subject: str, most: int
) -> tuple[str, list[Note], Callable[[str], bool] | None]:
    """Return the subject's normalised name, its notes, and a test of whether a file concerns it."""
    if context == "file":
        project.require_code()
        path = shared_file(project.workspace, subject)
        return path, brief_file(project, path, most=1).notes, path.__eq__
    if context == "room":
        _, room = checked_scope(project, "room", subject)

        def in_room(path: str) -> bool:
            return room_of(project, path) == room

        own = recall(project, scope="room", scope_path=room, limit=_NEWEST_NOTES).records
        on_files = recall(project, scope="file", limit=_NEWEST_NOTES).records
        here = (note for note in on_files if any(map(in_room, note.files or [note.scope_path])))
        return room, by_importance([*own, *here]), in_room
    subject = subject if context == "task" else ""
    return subject, relevant_notes(project, subject, most), None


def _actions(briefing: Briefing) -> Iterator[str]:
    for agent in briefing.agents:
        if agent.files:
            files = ", ".join(agent.files[:SHORT]) + (" and more" if len(agent.files) > SHORT else "")
            yield f"Coordinate with {agent.agent_type} ({agent.session_id}) before editing {files}."
    yield from (
        f"Agree on {each.path} with the worktree {each.branch or each.folder}, whose change overlaps."
        for each in briefing.conflicts
        if each.overlaps
    )
    for handoff in briefing.handoffs:
        if handoff.status == "open":
            yield f"Resume handoff {handoff.id}: {handoff.task}"
    for note in (*briefing.notes, *briefing.notes_in_doubt):
        if note.anchor in DOUBT and note.kind != "postmortem":
            yield f"Confirm or retire {note.id}, whose code is {note.anchor}: {note.content}"
        elif note.outcome == "failed":
            yield f"Reconsider {note.id}: {note.content} {note.outcome_text()}"
        elif note.kind != "idea":
            yield f"{'Avoid repeating' if note.kind == 'postmortem' else 'Follow'} {note.id}: {note.content}"
    for spot in briefing.hot_spots:
        if spot.failures:
            yield f"Test {spot.path} with care: {counted(spot.failures, 'recent failure')}."
