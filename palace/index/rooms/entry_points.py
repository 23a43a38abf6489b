"""Where to start reading a room."""

import re
from collections.abc import Iterator

from palace.index.roles import Role
from palace.index.rooms.contents import RoomFiles, id_list
from palace.index.rooms.manifests import DECLARING
from palace.index.snapshot import FileEntry
from palace_scanners.imports import folder_of, folders_above, join

MAX_ENTRY_POINTS = 3

_MAIN = re.compile(r"/(?:__main__\.py|[Mm]ain\.\w+|manage\.py|Program\.cs|\w*Application\.(?:java|kt))$")
_ROUTES = re.compile(r"/(?:urls\.py|route[rs]?\.\w+|\+server\.\w+|\w+Controller\.\w+|routes/[^/_][^/]*)$")
_COMMANDS = re.compile(r"/(?:cli\.\w+|commands?\.\w+|(?:commands|cli)/[^/_][^/]*)$")
_FRONT_DOOR = re.compile(r"(?:^|/)(?:__init__\.py|index\.[jt]sx?|mod\.rs|lib\.rs)$")
_FRONT_PAGE = re.compile(r"(?i)(?:readme|index|conftest|runtests)\b")


def entry_points(room: RoomFiles) -> list[str]:
    """Return the few files to read first in a room.

    The best of each kind (declared in a manifest, main program, routes, commands, most imported) comes before
    the second of any kind, so that ten commands don't crowd out the most imported file.
    """
    if not room.sources:
        return _front_pages(room)
    ranked = [*_front_doors(room), *room.most_imported]
    declared = list(dict.fromkeys(_declared(room)))
    mains, routes, commands = (
        [file for file in ranked if kind.search(f"/{file.path}")] for kind in (_MAIN, _ROUTES, _COMMANDS)
    )
    mains = mains or list(_defining_main(room))
    # A library's helper that happens to be runnable matters less than what the other rooms use.
    is_library = room.importers[room.most_imported[0].id][0] > 0
    leaders = [ranked[0], *mains[:1]] if is_library else [*mains[:1], *routes[:1], ranked[0]]
    best = [*declared[:2], *leaders, *routes[:1], *commands[:1], *declared, *mains, *ranked]
    return list(dict.fromkeys(file.path for file in best))[:MAX_ENTRY_POINTS]


def _front_doors(room: RoomFiles) -> Iterator[FileEntry]:
    """Yield files such as `__init__.py` that gather a package's public names by importing from the room."""
    for file in room.sources:
        is_door = _FRONT_DOOR.search(file.path) and folder_of(file.path) in room.homes
        if is_door and any(used.path in room.by_path for used in room.index.imports(file)):
            yield file


def _declared(room: RoomFiles) -> Iterator[FileEntry]:
    for folder in (room.home, *folders_above(room.home)):
        for name, suffixes in DECLARING.items():
            manifest = room.index.catalog.by_path.get(join(folder, name))
            if manifest and any(file.path.endswith(suffixes) for file in room.sources):
                named = room.read_manifest(manifest).entry_points
                yield from (file for file in named if file.path in room.by_path)


def _defining_main(room: RoomFiles) -> Iterator[FileEntry]:
    select = "SELECT file FROM facts WHERE file IN (SELECT value FROM json_each(?)) AND instr(names, 'main')"
    suspects = {file_id for (file_id,) in room.index.connection.execute(select, (id_list(room.sources),))}
    for file in room.most_imported:
        if file.id in suspects and any(s.name in ("main", "Main") for s in room.index.symbols(file)):
            yield file


def _front_pages(room: RoomFiles) -> list[str]:
    """Choose entry points for a room without source code: its READMEs, or else its largest top files."""
    files = [file for file in room.files if file.role != Role.GENERATED]
    depth = min((file.path.count("/") for file in files), default=0)
    top = [file for file in files if file.path.count("/") == depth]
    pages = [file for file in top if _FRONT_PAGE.match(file.path.rpartition("/")[2])]
    return [file.path for file in sorted(pages or top, key=lambda f: -f.body_length)[:MAX_ENTRY_POINTS]]
