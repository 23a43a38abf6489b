"""Which room a file is in. Curated rooms win; detected ones hold the rest."""

from collections.abc import Iterable, Mapping, Sequence

from palace.workspace.config import CuratedRoom
from palace.workspace.globs import Globs
from palace_scanners.imports import folder_of

ROOT_ROOM = "root"


class FloorPlan:
    def __init__(self, detected: Mapping[str, str], curated: Sequence[CuratedRoom]) -> None:
        self.detected = detected
        """Folders, each with the room that holds what is under it."""
        self._folders = {"": ROOT_ROOM, **detected}
        self.curated = {room.name: room for room in curated}
        claims = [
            (pattern, room.name) for room in curated for pattern in room.include_globs or room.entry_points
        ]
        claims += [
            (entry, room.name) for room in curated if room.include_globs for entry in room.entry_points
        ]
        # Where two rooms claim a file, the pattern with more literal text is the more specific.
        claims.sort(key=lambda claim: (-len(claim[0].replace("*", "")), claim[1]))
        self._claims = dict(reversed(claims))
        self._globs = Globs([pattern for pattern, _ in claims])

    def room_of(self, path: str) -> str:
        if self._globs and (pattern := self._globs.match(path)):
            return self._claims[pattern]
        return self._room_of_folder(folder_of(path))

    def names(self, paths: Iterable[str]) -> list[str]:
        """Every curated room, and each detected one that is left with a file."""
        return sorted({*self.curated, *map(self.room_of, paths)})

    def _room_of_folder(self, folder: str) -> str:
        if folder not in self._folders:
            self._folders[folder] = self._room_of_folder(folder_of(folder))
        return self._folders[folder]
