"""Gathers the rooms and their dependencies for a map, and saves the drawing."""

from collections import Counter
from pathlib import Path
from typing import Literal

from palace.errors import PalaceError
from palace.index.roles import Role
from palace.index.rooms.profiles import RoomProfiles
from palace.index.snapshot import Index
from palace.operations.change_set import ChangeSet
from palace.operations.code.floor_map_overlays import Rooms, add_changes, add_churn, add_notes, add_routes
from palace.operations.notes.anchored import memory_optional
from palace.project import Project
from palace.workspace.git.command import head_commit
from palace.workspace.secrets.answers import masked_answer
from palace.workspace.workspace import Workspace
from palace_outputs.documents.code.floor_map import FloorMap, MapDoor, MapFile, MapRoom
from palace_outputs.map.html import to_html
from palace_outputs.map.mermaid import to_mermaid

MapFormat = Literal["html", "mermaid"]


def floor_map(project: Project, diff: str | None = None) -> FloorMap:
    workspace = project.workspace
    changes = None if diff is None else ChangeSet(workspace, diff)
    rooms, doors, recent_commits = project.index.answer(_survey, needs_history=True)
    if changes:
        add_changes(changes, rooms)
    memory_available = False
    with memory_optional(project):
        add_notes(project, rooms)
        memory_available = True
    document = FloorMap(
        project=workspace.name,
        commit=head_commit(workspace),
        recent_commits=recent_commits,
        diff_range=diff,
        memory_available=memory_available,
        rooms=sorted(rooms.by_name.values(), key=lambda room: (-room.source_lines, room.name)),
        doors=doors,
    )
    return masked_answer(document)  # it is also drawn into files


def save_map(workspace: Workspace, document: FloorMap, form: MapFormat, output: Path | None) -> None:
    """Writes the drawing, and sets the document's `file`."""
    path = output.parent.resolve() / output.name if output else workspace.outputs_dir / "map.html"
    inside = path.is_relative_to(workspace.root)
    file = path.relative_to(workspace.root).as_posix() if inside else str(path)
    if output and (path.exists() or not output.name) and not path.is_file():
        raise PalaceError(f"{output} is not a regular file. Give --output a file's name, such as map.html.")
    if path.is_relative_to(workspace.outputs_dir):
        workspace.ensure_generated(workspace.outputs_dir)
    elif inside and not workspace.guardrails.editable(file):
        raise PalaceError(f"{file} is guarded, so the map was not written. Give --output another path.")
    workspace.write(path, (to_html(document) if form == "html" else to_mermaid(document) + "\n").encode())
    document.file = file


def _survey(index: Index) -> tuple[Rooms, list[MapDoor], int]:
    profiles, rooms = RoomProfiles(index), Rooms(index.rooms)
    for name, entries in profiles.files.items():
        summary, entry_points = profiles.introduction(name)
        files = [
            MapFile(path=file.path, role=Role(file.role).name.lower(), lines=index.details(file).line_count)
            for file in sorted(entries, key=lambda file: (file.role, file.path))
        ]
        rooms.by_name[name] = MapRoom(
            name=name,
            summary=summary,
            source_lines=sum(file.lines for file in files if file.role == "source"),
            entry_points=entry_points,
            files=files,
        )
    add_routes(index, rooms)
    return rooms, _doors(index, profiles), add_churn(index.history, rooms)


def _doors(index: Index, profiles: RoomProfiles) -> list[MapDoor]:
    """Count the imports between rooms. Imports by tests count only in a room that has no source files."""
    room_of = {file.id: name for name, files in profiles.files.items() for file in files}
    counted = {
        file.id
        for files in profiles.files.values()
        for file in [file for file in files if file.role == Role.SOURCE] or files
    }
    imports = Counter((room_of[a], room_of[b]) for a, b in index.edges() if a in counted)
    doors = [MapDoor(source=a, target=b, imports=count) for (a, b), count in imports.items() if a != b]
    return sorted(doors, key=lambda door: (-door.imports, door.source, door.target))
