"""What an agent should know before it edits a file, and where each part comes from."""

from typing import NamedTuple

from palace.errors import PalaceError
from palace.memory.paths import shared_path
from palace.memory.records import scope_key
from palace.operations.code.shown_guidance import symbols_in_records
from palace.operations.conflicts.report import conflicts
from palace.operations.lessons import lessons_about_file
from palace.operations.notes.anchored import (
    counted_notes_about,
    room_of,
    scope_notes,
)
from palace.operations.notes.guidance import file_guidance
from palace.operations.notes.relevance import project_notes_for
from palace.operations.notes.scopes import warn_if_missing
from palace.operations.sessions.activity import left_out
from palace.project import Project
from palace.workspace.declared_roles import why_generated
from palace_outputs.documents.briefs import FileContext, ScopeChain, ScopeLevel
from palace_outputs.documents.notes import Note

EXAMPLES = 3


class Level(NamedTuple):
    scope: str
    name: str
    inherited: bool
    notes: list[Note]
    unread: int


def file_context(
    project: Project,
    path: str,
    session_id: str | None = None,
    *,
    learnings: bool = True,
    decisions: bool = True,
    failures: bool = True,
) -> FileContext:
    path = _file(project, path)
    levels = _levels(project, path)
    inherited = [level for level in levels if level.inherited]
    unwanted = {"learning": not learnings, "decision": not decisions, "postmortem": not failures}
    notes = [note for level in inherited for note in level.notes if not unwanted.get(note.kind)]
    rule = project.workspace.guardrails.rule_for(path)
    unread = sum(level.unread for level in inherited)
    guidance, more = file_guidance(project, path, symbols_in_records(project, path))
    return FileContext(
        path=path,
        room=levels[1].name,
        editable=rule is None,
        generated=why_generated(project.workspace, path),
        guardrail=f"{rule[0]} ({rule[1]})" if rule else "",
        conflicts=conflicts(project, path, session_id),
        history=lessons_about_file(project, path) if failures else None,
        postmortems=[note for note in notes if note.kind == "postmortem"],
        notes=[note for note in notes if note.kind != "postmortem"],
        guidance=[each for each in guidance if decisions or each.kind != "decision"],
        omitted=left_out(notes=unread, guidance=more),
    )


def explain_scope(project: Project, path: str) -> ScopeChain:
    path = _file(project, path)
    chain = [
        ScopeLevel(
            scope=level.scope,
            name=level.name,
            inherited=level.inherited,
            count=len(level.notes) + level.unread,
            notes=level.notes[:EXAMPLES],
        )
        for level in _levels(project, path)
    ]
    return ScopeChain(path=path, room=chain[1].name, chain=chain)


def _levels(project: Project, path: str) -> list[Level]:
    memory, settings, room = project.memory, project.workspace.config.scope, room_of(project, path)
    stores = memory.refreshed_stores()
    return [
        Level("file", path, True, *counted_notes_about(project, path)),
        Level(
            "room", room, settings.inherit_from_room, *scope_notes(project, stores, scope_key("room", room))
        ),
        Level(
            "palace",
            project.workspace.name,
            settings.inherit_from_palace,
            *project_notes_for(project, stores, path),
        ),
        Level(
            "corridor",
            "personal",
            settings.inherit_from_corridor,
            *scope_notes(project, [memory.personal], "palace"),
        ),
    ]


def _file(project: Project, spelling: str) -> str:
    project.require_code()
    path = shared_path(project.workspace, spelling)
    if not path or project.is_folder(path):
        raise PalaceError(f"{spelling} is a folder. Give a file; it need not exist yet.")
    warn_if_missing(project, path)
    return path
