"""Finding the room that a file is in."""

import re
from collections.abc import Iterable, Mapping, Sequence

from palace.workspace.config.settings import CuratedRoom
from palace.workspace.files.globs import Globs
from palace_scanners.imports import folder_of

ROOT_ROOM = "root"

# A path from the root with no wildcard but a final `/**`, which is all that `palace init` writes.
_PLAIN_PATTERN = re.compile(r"(?=.*/)(?:(?!\.+(?:/|$))[\w.@+-]+/)*(?:(?!\.+$)[\w.@+-]+|(?<=/)\*\*)")


class FloorPlan:
    """Assigns each file to one room. Rooms from the settings come first, and detected rooms hold the rest."""

    def __init__(self, detected: Mapping[str, str], curated: Sequence[CuratedRoom]) -> None:
        self.detected = detected
        """Folders, each with the room that holds what is under it."""
        self._folders = {"": ROOT_ROOM, **detected}
        self.curated = {room.name: room for room in curated}
        claims = [
            (pattern, room.name) for room in curated for pattern in (*room.include_globs, *room.entry_points)
        ]
        # Where two rooms claim a file, the pattern with more literal text is the more specific.
        claims.sort(key=lambda claim: (-len(claim[0].replace("*", "")), claim[1]))
        self._claims = claims
        self._unclaimed = len(claims)
        self._rank = {pattern: rank for rank, (pattern, _) in reversed(list(enumerate(claims)))}
        # Plain patterns are looked up, not matched: a hundred regexes on every file would be slow.
        takes_back = any(pattern.startswith("!") for pattern in self._rank)
        self._plain = {p for p in self._rank if not takes_back and _PLAIN_PATTERN.fullmatch(p)}
        self._globs = Globs([pattern for pattern, _ in claims if pattern not in self._plain])
        self._folder_ranks = {"": self._unclaimed}

    def room_of(self, path: str) -> str:
        folder = folder_of(path)
        if self._claims:
            rank = min(self._rank_of_folder(folder), self._plain_rank(path))
            if self._globs and (pattern := self._globs.match(path)):
                rank = min(rank, self._rank[pattern])
            if rank != self._unclaimed:
                return self._claims[rank][1]
        return self._room_of_folder(folder)

    def names(self, paths: Iterable[str]) -> list[str]:
        """Return the names of the rooms in the settings, and of the detected ones that hold a file."""
        if not self._claims:
            paths = {path[: path.rfind("/") + 1] for path in paths}  # then a folder's files share a room
        return sorted({*self.curated, *map(self.room_of, paths)})

    def prefixes(self, name: str) -> tuple[str, ...]:
        """Return prefixes such that every path in the room starts with one of them."""
        patterns = [pattern for pattern, room in self._claims if room == name]
        if name == ROOT_ROOM or not self._plain.issuperset(patterns):
            return ("",)
        folders = (f"{folder}/" for folder, room in self.detected.items() if room == name)
        return (*folders, *(pattern.removesuffix("**") for pattern in patterns))

    def _plain_rank(self, pattern: str) -> int:
        return self._rank[pattern] if pattern in self._plain else self._unclaimed

    def _rank_of_folder(self, folder: str) -> int:
        if folder not in self._folder_ranks:
            above = self._rank_of_folder(folder_of(folder))
            self._folder_ranks[folder] = min(above, *map(self._plain_rank, (folder, f"{folder}/**")))
        return self._folder_ranks[folder]

    def _room_of_folder(self, folder: str) -> str:
        if folder not in self._folders:
            self._folders[folder] = self._room_of_folder(folder_of(folder))
        return self._folders[folder]
