"""The map of a repository: its rooms, the doors between them, and what is known about each."""

from collections.abc import Iterator

from msgspec import field

from palace_outputs.blocks import Block, Fields, Heading, Text, name
from palace_outputs.document import Document, Part
from palace_outputs.documents.code.routes import Route
from palace_outputs.phrases import counted

_NAMED_IN_SUMMARY = 3


class MapFile(Part, kw_only=True, omit_defaults=True):
    path: str
    role: str
    """The kind of file: `source`, `test`, `docs`, `example`, `vendored`, `generated`, `config` or `data`."""
    lines: int
    commits: int = 0
    """How many of the commits counted in `recentCommits` changed this file."""


class MapChange(Part, kw_only=True):
    path: str
    status: str
    """What the range did to the file: `added`, `modified`, `deleted` or `renamed`."""


class MapNote(Part, kw_only=True):
    id: str
    kind: str
    content: str
    status: str
    files: list[str]
    """The files in this room that the note is about. It is empty for a note about the room itself."""
    symbol: str
    doubt: str
    """`changed` or `gone` if the note's code has changed or disappeared, and otherwise empty. It is always
    empty for a postmortem.
    """


class MapRoom(Part, kw_only=True):
    name: str
    summary: str = ""
    source_lines: int = 0
    """The lines of source code, not counting tests, docs, data, or vendored or generated code. It sets the
    room's size on the map.
    """
    commits: int = 0
    """How many of the commits counted in `recentCommits` changed a file in this room."""
    entry_points: list[str] = field(default_factory=list)
    files: list[MapFile] = field(default_factory=list)
    routes: list[Route] = field(default_factory=list)
    """The HTTP routes whose handlers are in this room."""
    notes: list[MapNote] = field(default_factory=list)
    changes: list[MapChange] = field(default_factory=list)


class MapDoor(Part, kw_only=True):
    """A dependency of one room on another."""

    source: str
    target: str
    imports: int
    """The number of file pairs in which a file of the `source` room imports a file of the `target` room."""


class FloorMap(Document, kw_only=True):
    """A map of the repository's rooms (areas of code) and of the imports between them."""

    project: str
    file: str | None = None
    """The file to which the map was written. The path is relative to the project's root, or absolute if it
    lies outside.
    """
    commit: str | None
    recent_commits: int
    """How many recent commits were read to count the changes to each file and room."""
    diff_range: str | None
    memory_available: bool
    rooms: list[MapRoom]
    """The rooms, the largest first."""
    doors: list[MapDoor]
    """The dependencies between rooms, those with the most imports first."""

    def view(self) -> Iterator[Block]:
        lines = sum(room.source_lines for room in self.rooms)
        notes = {note.id: note for room in self.rooms for note in room.notes}.values()
        postmortems = sum(note.kind == "postmortem" for note in notes)
        doubted = sum(bool(note.doubt) for note in notes)
        changes = [len(room.changes) for room in self.rooms if room.changes]
        largest = [room.name for room in self.rooms if room.source_lines][:_NAMED_IN_SUMMARY]
        yield Heading("Map of ", name(self.project))
        yield Text(
            f"{counted(len(self.rooms), 'room')}, {counted(len(self.doors), 'door')}, "
            f"{counted(lines, 'line')} of source."
        )
        yield Fields(
            {
                "Largest": ", ".join(largest),
                "Postmortems": str(postmortems or ""),
                "Notes in doubt": str(doubted or ""),
                "Changed": self.diff_range
                and f"{counted(sum(changes), 'file')} in {counted(len(changes), 'room')}",
            }
        )
