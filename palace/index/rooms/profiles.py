"""What a room is like: its files, summary, entry points and the rooms that it depends on."""

import functools
from collections import Counter
from dataclasses import dataclass

from palace.index.roles import Role
from palace.index.rooms.contents import RoomFiles, id_list
from palace.index.rooms.entry_points import entry_points
from palace.index.rooms.manifests import Manifest
from palace.index.rooms.summaries import summary
from palace.index.snapshot import FileEntry, Index
from palace.workspace.secrets.masking import mask_secrets

MAX_DEPENDENCIES = 5


@dataclass(frozen=True)
class RoomProfile:
    name: str
    summary: str
    entry_points: list[str]
    depends_on: list[str]
    file_count: int
    curated: bool


class RoomProfiles:
    """Describes rooms on request. Only the room that is asked about is examined."""

    def __init__(self, index: Index) -> None:
        self._index = index
        read_manifest = functools.cache(lambda file: Manifest(index, file))
        self.room = functools.cache(lambda name: RoomFiles(index, name, read_manifest))

    @functools.cached_property
    def files(self) -> dict[str, list[FileEntry]]:
        """Every room's files. For one room, `files_in` is cheaper."""
        return {name: self.files_in(name) for name in self.names()}

    def files_in(self, name: str) -> list[FileEntry]:
        return self.room(name).files

    def names(self) -> list[str]:
        return self._index.room_names

    def source_count(self, name: str) -> int:
        return sum(file.role == Role.SOURCE for file in self.files_in(name))

    def introduction(self, name: str) -> tuple[str, list[str]]:
        """A room's summary and entry points."""
        curated = self._index.rooms.curated.get(name)
        hidden = self._index.workspace.guardrails.hidden
        chosen = [path for path in curated.entry_points if not hidden(path)] if curated else []
        text = (curated and curated.summary) or summary(self.room(name))
        return mask_secrets(text), chosen or entry_points(self.room(name))

    def profile(self, name: str) -> RoomProfile:
        curated = self._index.rooms.curated.get(name)
        text, entries = self.introduction(name)
        return RoomProfile(
            name=name,
            summary=text,
            entry_points=entries,
            depends_on=list((curated and curated.depends_on) or self._dependencies(name)),
            file_count=len(self.files_in(name)),
            curated=curated is not None,
        )

    def _dependencies(self, name: str) -> list[str]:
        """The rooms that its source files import most. In a room of tests, the tests count."""
        index, room = self._index, self.room(name)
        select = (
            "SELECT target, count(*) FROM imports WHERE source IN (SELECT value FROM json_each(?)) GROUP BY 1"
        )
        weights: Counter[str] = Counter()
        for target, count in index.connection.execute(select, (id_list(room.sources or room.files),)):
            weights[index.rooms.room_of(index.catalog.by_id[target].path)] += count
        del weights[name]
        return sorted(weights, key=lambda other: (-weights[other], other))[:MAX_DEPENDENCIES]
