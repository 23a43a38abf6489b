"""The map of a repository: its rooms, the doors between them, and what is known about each."""

from collections.abc import Iterator

from msgspec import field

from palace_outputs.blocks import Block, Fields, Heading, Text, name
from palace_outputs.document import Document, Part
from palace_outputs.phrases import counted

_NAMED_IN_SUMMARY = 3


class MapFile(Part, kw_only=True, omit_defaults=True):
    path: str
    role: str
    """`source`, `test`, `docs`, `example`, `vendored`, `generated`, `config` or `data`."""
    lines: int
    commits: int = 0
    """How many of the recent commits changed it."""


class MapChange(Part, kw_only=True):
    path: str
    status: str
    """`added`, `modified`, `deleted` or `renamed`."""


class MapNote(Part, kw_only=True):
    id: str
    kind: str
    content: str
    status: str
    files: list[str]
    """Those of its files that are in this room. Empty for a note on the room itself."""
    symbol: str
    doubt: str
    """`changed` or `gone` if its code is, and otherwise empty. A postmortem is never in doubt."""


class MapRoom(Part, kw_only=True):
    name: str
    summary: str = ""
    source_lines: int = 0
    """Without tests, docs, data, and vendored or generated code. This sizes the room."""
    commits: int = 0
    """How many of the recent commits changed one of its files."""
    entry_points: list[str] = field(default_factory=list)
    files: list[MapFile] = field(default_factory=list)
    notes: list[MapNote] = field(default_factory=list)
    changes: list[MapChange] = field(default_factory=list)


class MapDoor(Part, kw_only=True):
    source: str
    target: str
    imports: int
    """Pairs of a file in `source` and a file in `target` that it imports."""


class FloorMap(Document, kw_only=True):
    project: str
    file: str | None = None
    """Where the map was written: relative to the root, or absolute if outside it."""
    commit: str | None
    recent_commits: int
    """How many commits the churn was counted in."""
    diff_range: str | None
    memory_available: bool
    rooms: list[MapRoom]
    """The largest first."""
    doors: list[MapDoor]
    """The busiest first."""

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
