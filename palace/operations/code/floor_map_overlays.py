"""Adds commit counts, routes, changes and notes to the rooms of a map."""

from collections import Counter

from palace.index.floor_plan import FloorPlan
from palace.index.history.view import History
from palace.index.snapshot import Index
from palace.operations.change_set import ChangeSet
from palace.operations.code.routes import as_route
from palace.operations.notes.anchored import DOUBT, KNOWLEDGE, MAX_REVIEWED, by_importance, present
from palace.project import Project
from palace.retrieval.links.routes import endpoints
from palace_outputs.documents.code.floor_map import MapChange, MapNote, MapRoom
from palace_outputs.documents.notes import Note

RECENT_COMMITS = 500


class Rooms:
    def __init__(self, plan: FloorPlan) -> None:
        self._plan = plan
        self.by_name: dict[str, MapRoom] = {}

    def holding(self, path: str) -> MapRoom:
        """Return a file's room. If a deleted file was the last in its room, add that room, empty."""
        name = self._plan.room_of(path)
        return self.by_name.setdefault(name, MapRoom(name=name))


def add_churn(history: History, rooms: Rooms) -> int:
    """Count the recent commits to each file and room, and return how many commits were read."""
    commits = [history.files_of(commit) for commit in range(history.size)[-RECENT_COMMITS:]]
    times = Counter(path for paths in commits for path in paths)
    for room in rooms.by_name.values():
        own = {file.path for file in room.files}
        room.commits = sum(not own.isdisjoint(paths) for paths in commits)
        for file in room.files:
            file.commits = times[file.path]
    return len(commits)


def add_routes(index: Index, rooms: Rooms) -> None:
    for endpoint in endpoints(index):
        rooms.holding(endpoint.file.path).routes.append(as_route(endpoint))


def add_changes(changes: ChangeSet, rooms: Rooms) -> None:
    for change in changes.changes:
        if not changes.hidden(change.path):
            rooms.holding(change.path).changes.append(MapChange(path=change.path, status=change.status))


def add_notes(project: Project, rooms: Rooms) -> None:
    """Add the project's notes to the rooms. Personal memory is left out, because maps get shared."""
    stores = project.memory.refreshed_stores(personal=False)
    records = [record for store in stores for record in store.find(KNOWLEDGE, "newest", MAX_REVIEWED)]
    hidden = project.workspace.guardrails.hidden
    for note in by_importance(present(project, records)):
        if note.scope == "room" and note.scope_path in rooms.by_name:
            rooms.by_name[note.scope_path].notes.append(_map_note(note, []))
        elif note.scope == "file":
            places: dict[str, list[str]] = {}
            for path in note.files or [note.scope_path]:
                if not hidden(path):
                    places.setdefault(rooms.holding(path).name, []).append(path)
            for name, paths in places.items():
                rooms.by_name[name].notes.append(_map_note(note, paths))


def _map_note(note: Note, files: list[str]) -> MapNote:
    return MapNote(
        id=note.id,
        kind=note.kind,
        content=note.content,
        status=note.status,
        files=files,
        symbol=note.symbol if files == [note.scope_path] else "",
        doubt=note.anchor if note.anchor in DOUBT and note.kind != "postmortem" else "",
    )
