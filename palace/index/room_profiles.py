"""What a room is like: its files, summary, entry points and the rooms that it depends on."""

import functools
from collections import Counter, defaultdict
from dataclasses import dataclass

from palace.index.reader import FileEntry, Index
from palace.index.roles import Role
from palace.workspace.secrets import mask_secrets

MAX_ENTRY_POINTS = 3
_FRONT_DOORS = ("__init__.py", "doc.go", "index.ts", "index.js", "README.md", "README.rst")


@dataclass(frozen=True)
class RoomProfile:
    name: str
    summary: str
    entry_points: list[str]
    depends_on: list[str]
    file_count: int
    curated: bool


class RoomProfiles:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._room_of = {file.id: index.rooms.room_of(file.path) for file in index.catalog.by_id.values()}
        self.files: dict[str, list[FileEntry]] = {name: [] for name in index.rooms.curated}
        for file in sorted(index.catalog.by_id.values(), key=lambda file: file.path):
            self.files.setdefault(self._room_of[file.id], []).append(file)

    def names(self) -> list[str]:
        return sorted(self.files)

    def source_count(self, name: str) -> int:
        return sum(file.role == Role.SOURCE for file in self.files[name])

    def introduction(self, name: str) -> tuple[str, list[str]]:
        """A room's summary and entry points."""
        curated = self._index.rooms.curated.get(name)
        hidden = self._index.workspace.guardrails.hidden
        entry_points = [path for path in curated.entry_points if not hidden(path)] if curated else []
        summary = (curated and curated.summary) or self._summary(name)
        return mask_secrets(summary), entry_points or self._entry_points(name)

    def profile(self, name: str) -> RoomProfile:
        curated = self._index.rooms.curated.get(name)
        summary, entry_points = self.introduction(name)
        return RoomProfile(
            name=name,
            summary=summary,
            entry_points=entry_points,
            depends_on=list(
                (curated and curated.depends_on) or [r for r, _ in self._doors[0][name].most_common()]
            ),
            file_count=len(self.files[name]),
            curated=curated is not None,
        )

    @functools.cached_property
    def _doors(self) -> tuple[dict[str, Counter[str]], Counter[int]]:
        """Imports between rooms, and how often each file is imported from outside its room."""
        between: defaultdict[str, Counter[str]] = defaultdict(Counter)
        entered: Counter[int] = Counter()
        for source, target in self._index.edges():
            if self._room_of[source] != self._room_of[target]:
                between[self._room_of[source]][self._room_of[target]] += 1
                entered[target] += 1
        return between, entered

    def _summary(self, name: str) -> str:
        fronts = (self._index.catalog.by_path.get(f"{name}/{door}") for door in _FRONT_DOORS)
        return next((doc for file in fronts if file and (doc := self._index.details(file).doc)), "")

    def _entry_points(self, name: str) -> list[str]:
        files = [file for file in self.files[name] if file.role != Role.GENERATED]
        files.sort(
            key=lambda f: (f.role != Role.SOURCE, -self._doors[1][f.id], f.path.count("/"), -f.body_length)
        )
        return [file.path for file in files[:MAX_ENTRY_POINTS]]
