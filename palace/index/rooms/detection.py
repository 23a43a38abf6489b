"""Cut the folder tree into rooms, few enough to read as a list, and name them."""

import sqlite3
from collections import Counter
from collections.abc import Iterable
from contextlib import closing

from palace.index.floor_plan import ROOT_ROOM
from palace.index.roles import presume
from palace.index.rooms.folder_tree import FolderTree
from palace_scanners.imports import folders_above

MAX_ROOMS = 37
"""With the root and two lines a room, the list fits on two screens."""
MAX_SIDE_ROOMS = 6
SPLIT_ABOVE_FILES = 12
SPLIT_ABOVE_SHARE = 0.2
MIN_ROOM_FILES = 2
FLAT_SHARE = 1 / 3
MIN_SHARE_OF_FLAT = 0.1
"""Where a folder holds many files itself, a smaller subfolder is one of its members, not a subsystem."""

_WRAPPERS = {"src", "lib", "pkg", "source", "Sources", "packages", "crates", "libs", "modules"}
_COLLECTIONS = {*_WRAPPERS, "cmd", "apps", "services"}
# The top folder of every path, but one deeper in `src/`, where Maven and Gradle keep the tests.
_TOP_FOLDERS = """SELECT substr(path, 1, CASE WHEN path GLOB 'src/*/*' THEN instr(substr(path, 5), '/') + 3
    ELSE max(instr(path, '/') - 1, 0) END), count(*) FROM files GROUP BY 1"""


def detect_rooms(connection: sqlite3.Connection) -> dict[str, str]:
    """Map folders to the names of their rooms. A file is in the room of the nearest such folder above it."""
    tree = FolderTree(connection)
    sides = _side_rooms(connection, tree)
    return _unique({folder: _name(tree, folder) for folder in sorted(_Cut(tree, sides).rooms)})


def detect_rooms_by_name(paths: Iterable[str]) -> dict[str, str]:
    """Detect rooms from paths alone, for a project that has not been scanned."""
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.execute("CREATE TABLE files (path TEXT, role INT)")
        connection.executemany(
            "INSERT INTO files VALUES (?, ?)", ((path, int(presume(path).role)) for path in paths)
        )
        return detect_rooms(connection)


def _side_rooms(connection: sqlite3.Connection, tree: FolderTree) -> list[str]:
    """Top folders without source code, such as tests and docs. They are never split."""
    sides = sorted(
        (-count, folder)
        for folder, count in connection.execute(_TOP_FOLDERS)
        if folder and not tree.size[folder] and not folder.startswith(".") and not folder.endswith("-info")
    )
    return [folder for _, folder in sides[:MAX_SIDE_ROOMS]]


class _Cut:
    """Chooses the folders that become rooms, by splitting the largest ones until there are enough."""

    def __init__(self, tree: FolderTree, sides: list[str]) -> None:
        self._tree = tree
        self.rooms = set(sides)
        self._pending: set[str] = set()
        trunk = tree.trunk("")
        self._core = trunk[-1]
        beside = {child for folder in trunk[:-1] or [""] for child in tree.children[folder]} - {*trunk}
        self._add([*beside, *(f for f in trunk[1:] if tree.direct[f] or f == self._core)])
        self._add(tree.packages)
        while self._pending:
            folder = self._largest_first(self._pending)[0]
            self._pending.remove(folder)
            self._split(folder)

    def _largest_first(self, folders: Iterable[str]) -> list[str]:
        return sorted(folders, key=lambda folder: (-self._tree.size[folder], folder))

    def _add(self, folders: Iterable[str]) -> None:
        new = self._largest_first(set(folders) - self.rooms)[: MAX_ROOMS - len(self.rooms)]
        self.rooms.update(new)
        self._pending.update(new)

    def _split(self, folder: str) -> None:
        tree = self._tree
        is_package, size = folder in tree.packages, tree.size[folder]
        inside = tree.children[tree.trunk(folder)[-1] if is_package else folder]
        is_collection = not (is_package or tree.direct[folder]) and (
            folder.rpartition("/")[2] in _COLLECTIONS or inside <= tree.packages
        )
        is_flat = not is_package and folder != self._core and tree.direct[folder] > FLAT_SHARE * size
        least = max(MIN_ROOM_FILES, is_flat * MIN_SHARE_OF_FLAT * size)
        parts = {part for part in inside if is_collection or tree.size[part] >= least}
        is_large = size > max(SPLIT_ABOVE_FILES, SPLIT_ABOVE_SHARE * tree.size[""])
        if not (is_collection or is_large or (folder == self._core and len(parts) > 1)):
            return
        # What is left may be no more than an `__init__.py`, which the room above can hold.
        left = size - sum(tree.size[part] for part in parts)
        is_nested = any(above in self.rooms for above in folders_above(folder))
        fits = len(self.rooms | parts) - 1 <= MAX_ROOMS
        if parts and fits and not is_package and left <= is_nested:
            self.rooms.remove(folder)
        self._add(parts)


def _name(tree: FolderTree, folder: str) -> str:
    """Name a room after its folder, without the leading folders that all of its package's code shares."""
    last = folder.rpartition("/")[2]
    home = next((above for above in (folder, *folders_above(folder)) if above in tree.packages), "")
    trunk = tree.trunk(home)
    if folder in trunk:
        return last
    shared = next(above for above in folders_above(folder) if above in trunk)
    between = folder[len(shared) :].strip("/").split("/")[:-1]
    parts = [home.rpartition("/")[2], *(part for part in between if part not in _WRAPPERS), last]
    return "/".join(filter(None, parts))


def _unique(names: dict[str, str]) -> dict[str, str]:
    """Rename rooms that would share a name, by giving each its folder's whole path."""
    while True:
        uses = Counter([ROOT_ROOM, *names.values()])
        longer = {
            folder: f"{folder}/" if folder == ROOT_ROOM else folder
            for folder, name in names.items()
            if uses[name] > 1 and (name != folder or name == ROOT_ROOM)
        }
        if not longer:
            return names
        names |= longer
