"""Where to start reading a room."""

import re
from collections.abc import Iterator

from palace.index.roles import Role
from palace.index.rooms.contents import RoomFiles, id_list
from palace.index.rooms.manifests import DECLARING
from palace.index.snapshot import FileEntry
from palace_scanners.imports import folder_of, folders_above, join

MAX_ENTRY_POINTS = 3

_MAIN = re.compile(
    r"/(?:__main__\.py|[Mm]ain\.\w+|manage\.py|Program\.cs|\w*Application\.(?:java|kt)|(?:bin|exe)/[\w-]+)$"
)
_ROUTES = re.compile(r"/(?:urls\.py|route[rs]?\.\w+|\+server\.\w+|\w+Controller\.\w+|routes/[^/_][^/]*)$")
_COMMANDS = re.compile(r"/(?:cli\.\w+|commands?\.\w+|(?:commands|cli)/[^/_][^/]*)$")
_FRONT_DOOR = re.compile(r"(?:^|/)(?:__init__\.py|index\.[jt]sx?|mod\.rs|lib\.rs)$")
_SCRIPT = re.compile(r"""<script\b[^<>]{0,200}\bsrc=["']/?([\w./-]+)""")
_FRONT_PAGE = re.compile(r"(?i)(?:readme|index|conftest|runtests)\b")


def entry_points(room: RoomFiles) -> list[str]:
    """Return the few files to read first in a room.

    The best of each kind (declared in a manifest, main program, routes, commands, most central) comes before
    the second of any kind, so that ten commands don't crowd out the most central file.
    """
    if not room.sources:
        return _front_pages(room)
    ranked = [*front_doors(room), *room.central]
    declared = list(dict.fromkeys(declared_in(room)))
    routes, commands = ([f for f in ranked if kind.search(f"/{f.path}")] for kind in (_ROUTES, _COMMANDS))
    mains = programs_in(room)
    # A library's helper that happens to be runnable matters less than what the other rooms use.
    is_library = any(outside for outside, _, _ in room.importers.values())
    leaders = [ranked[0], *mains[:1]] if is_library else [*mains[:1], *routes[:1], ranked[0]]
    best = [*declared[:2], *leaders, room.central[0], *routes[:1], *commands[:1], *mains, *ranked]
    return list(dict.fromkeys(file.path for file in best))[:MAX_ENTRY_POINTS]


def programs_in(room: RoomFiles) -> list[FileEntry]:
    """Return the files where a program starts: a web page's script, a `main` function, or a file so named."""
    named = [file for file in room.central if _MAIN.search(f"/{file.path}")]
    defining = list(_defining_main(room))
    # In Go, `Main` is an ordinary function and `main.go` an ordinary name.
    named.sort(key=lambda file: (file not in defining, len(file.path)))
    return list(dict.fromkeys([*_page_scripts(room), *(named or defining)]))


def _page_scripts(room: RoomFiles) -> Iterator[FileEntry]:
    for folder in (room.home, *folders_above(room.home)):
        if page := room.index.catalog.by_path.get(join(folder, "index.html")):
            paths = (join(folder, path) for path in _SCRIPT.findall("\n".join(room.index.lines(page))))
            yield from (room.by_path[path] for path in paths if room.by_path.get(path) in room.sources)


def front_doors(room: RoomFiles) -> Iterator[FileEntry]:
    """Yield files such as `__init__.py` that gather a package's public names by importing from the room."""
    for file in room.sources:
        is_door = _FRONT_DOOR.search(file.path) and folder_of(file.path) in room.homes
        if is_door and any(used.path in room.by_path for used in room.index.imports(file)):
            yield file


def declared_in(room: RoomFiles) -> Iterator[FileEntry]:
    for folder in (room.home, *folders_above(room.home)):
        for name, suffixes in DECLARING.items():
            manifest = room.index.catalog.by_path.get(join(folder, name))
            if manifest and any(file.path.endswith(suffixes) for file in room.sources):
                named = room.read_manifest(manifest).entry_points
                yield from (file for file in named if file.path in room.by_path)


def _defining_main(room: RoomFiles) -> Iterator[FileEntry]:
    select = "SELECT file FROM names WHERE file IN (SELECT value FROM json_each(?)) AND instr(names, 'main')"
    suspects = {file_id for (file_id,) in room.index.connection.execute(select, (id_list(room.sources),))}
    for file in room.central:
        main = "Main" if file.path.endswith(".cs") else "main"
        if file.id in suspects and any(s.name == main for s in room.index.symbols(file)):
            yield file


def _front_pages(room: RoomFiles) -> list[str]:
    """Choose entry points for a room without source code: its front pages, or else its largest top files."""
    files = [file for file in room.files if file.role != Role.GENERATED]
    files = [file for file in files if not file.path.rpartition("/")[2].startswith(".")]
    depth = min((file.path.count("/") for file in files), default=0)
    top = [file for file in files if file.path.count("/") == depth]
    pages = [file for file in top if _FRONT_PAGE.match(file.path.rpartition("/")[2])]
    return [file.path for file in sorted(pages or top, key=lambda f: -f.body_length)[:MAX_ENTRY_POINTS]]
