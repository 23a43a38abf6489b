"""One room's files, and what the index knows of them. Each part is worked out when it is first needed."""

import functools
import math
import posixpath
import re
from collections.abc import Callable, Iterable

import msgspec

from palace.index.roles import Role
from palace.index.rooms.folder_tree import BULK
from palace.index.rooms.manifests import Manifest
from palace.index.snapshot import FileEntry, Index
from palace_scanners.imports import folder_of

_IMPORTERS = """SELECT target, sum(outside AND role = 0), sum(outside), count(*) FROM (
    SELECT target, role, source NOT IN (SELECT value FROM json_each(?1)) AS outside
    FROM imports JOIN files ON id = source WHERE target IN (SELECT value FROM json_each(?2))) GROUP BY 1"""
_IMPORTED = (
    """SELECT source, count(*) FROM imports WHERE source IN (SELECT value FROM json_each(?)) GROUP BY 1"""
)
# Code that builds, checks or tests the product.
_TOOLING = re.compile(
    r"(?:^|/)\.|(?:^|/)(?:(?:Rake|Gem)file|[^/]*\.gemspec|setup\.py|noxfile\.py|build\.rs|[Gg](?:runt|ulp)file\.\w+|(?:package|module)-info\.java"
    r"|test[_-]?(?:[Hh]elper|[Uu]til)[^/]*)$|[.-](?:config|conf|setup|stories|d)\.\w+$|_fuzz\.\w+$|\.kts$"
)
SUPPORTING = re.compile(
    r"(?i)_*(?:\w*utils?|\w*helpers?|icons?|const(?:ant)?s|types?|typing|errors?|exceptions?|compat|common"
    r"|misc|version|macros|internal)"
)
"""The names of modules that much code imports, but that don't show what a room does."""


class RoomFiles:
    """One room's files, with the facts about them that its summary and entry points are drawn from."""

    def __init__(self, index: Index, name: str, read_manifest: Callable[[FileEntry], Manifest]) -> None:
        self.index = index
        self.name = name
        self.read_manifest = read_manifest
        prefixes, room_of = index.rooms.prefixes(name), index.rooms.room_of
        paths = [path for path in index.catalog.by_path if path.startswith(prefixes)]
        self.files = [index.catalog.by_path[path] for path in sorted(paths) if room_of(path) == name]
        self.by_path = {file.path: file for file in self.files}

    @functools.cached_property
    def sources(self) -> list[FileEntry]:
        sources = [file for file in self.files if file.role == Role.SOURCE]
        sources = [file for file in sources if not _TOOLING.search(file.path)]
        return [file for file in sources if not BULK.search(folder_of(file.path))] or sources

    @property
    def topic(self) -> str:
        """The last part of the room's name, as `plain` spells it."""
        return plain(self.name.rpartition("/")[2])

    @functools.cached_property
    def home(self) -> str:
        """The deepest folder that holds the whole room."""
        return _common_folder(self.files)

    @functools.cached_property
    def homes(self) -> list[str]:
        """The folders that may hold the room's docs: its top folder, that of its code, and `src/`."""
        below = [folder for folder in (_common_folder(self.sources),) if self.sources]
        return list(dict.fromkeys([self.home, *below, f"{self.home}/src".lstrip("/")]))

    @functools.cached_property
    def importers(self) -> dict[int, tuple[int, ...]]:
        """Count each source file's importers: in other rooms' source, in other rooms, and anywhere."""
        if not self.sources:
            return {}
        rows = self.index.connection.execute(_IMPORTERS, (id_list(self.files), id_list(self.sources)))
        return {file.id: (0, 0, 0) for file in self.sources} | {row[0]: row[1:] for row in rows}

    @functools.cached_property
    def central(self) -> list[FileEntry]:
        """Source files, first those that show most of how the room works.

        Such a file is large, is used, and uses many others. A file of icons or constants is only used.
        """
        imported = dict(self.index.connection.execute(_IMPORTED, (id_list(self.sources),)))
        # In a room of one package, the package's own folder holds its main code.
        depth = min((file.path.count("/") for file in self.sources), default=0)

        def order(file: FileEntry) -> tuple[bool, bool, float]:
            outside, _, anywhere = self.importers[file.id]
            links = (1 + outside) * (1 + anywhere) * (1 + imported.get(file.id, 0))
            weight = math.log1p(file.body_length) + math.log(links) / 2 - (file.path.count("/") - depth) / 2
            is_namesake = plain(stem(file)) in (
                self.topic,
                self.topic.removesuffix("s"),
                f"{self.topic}main",
                "app",
            )
            is_namesake = is_namesake and folder_of(file.path) in self.homes
            return not file.body_length, bool(SUPPORTING.fullmatch(stem(file))), -weight - 2 * is_namesake

        return sorted(self.sources, key=order)


def stem(file: FileEntry) -> str:
    return file.path.rpartition("/")[2].partition(".")[0]


def plain(name: str) -> str:
    """Spell a name so that `request_body`, `request-body` and `RequestBody` are equal."""
    return re.sub(r"[_-]", "", name).lower()


def id_list(files: Iterable[FileEntry]) -> str:
    """Return the files' ids as a JSON list, to pass to SQLite's `json_each`."""
    return msgspec.json.encode([file.id for file in files]).decode()


def _common_folder(in_order: list[FileEntry]) -> str:
    ends = [folder_of(file.path) for file in in_order[:1] + in_order[-1:]]
    return posixpath.commonpath(ends) if ends else ""
