"""Stores the edges between files, which come from imports and from names shared within a package.

A scan links the changed files, and those whose edges may depend on them. See the scanners' `dependencies.py`
for imports, and `shared_names.py` for names.
"""

import sqlite3
import zlib
from array import array
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from palace.errors import PalaceError
from palace.index.database import get_meta, set_meta
from palace.index.scan.shared_names import SharedNames, User, exports_of, files_mentioning
from palace.index.snapshot import decode_imports
from palace.workspace.discovery import checkout_at
from palace.workspace.files.reading import SkipReason, read_source
from palace_scanners.dependencies import RecordingFiles, dependencies_met_by
from palace_scanners.imports import RepositoryFiles
from palace_scanners.languages import BY_NAME, LANGUAGES

Files = TypeVar("Files", bound=RepositoryFiles)

_CHOSEN = "IN (SELECT value FROM json_each(?))"


class Face(NamedTuple):
    """All that other files' edges, and the rooms, can depend on in a file that is no manifest."""

    id: int
    language: str
    package: str
    presumed_role: int
    is_guess: int
    exports: bytes | None


def faces_of(connection: sqlite3.Connection, paths: list[str]) -> dict[str, Face]:
    rows = connection.execute(
        f"SELECT path, {', '.join(Face._fields)} FROM files LEFT JOIN shared ON file = id"
        f" WHERE path {_CHOSEN}",
        (_as_json(paths),),
    )
    return {row[0]: Face(*row[1:]) for row in rows}


def repository_files(connection: sqlite3.Connection, root: Path) -> RepositoryFiles:
    return _files(RepositoryFiles, connection, root)


def _files(kind: Callable[..., Files], connection: sqlite3.Connection, root: Path) -> Files:
    def read(path: str) -> str | None:
        source = read_source(root, path)
        if source == SkipReason.READ_ERROR:
            raise PalaceError(
                f"Reading {path} failed, so imports can't be linked. Check the disk, and try again."
            )
        return None if isinstance(source, SkipReason) else source.text

    packages = dict(connection.execute("SELECT path, package FROM files"))
    return kind(packages, read, lambda folder: checkout_at(root / folder) is not None)


def link_all(connection: sqlite3.Connection, root: Path) -> None:
    connection.execute("DELETE FROM imports")
    connection.execute("DELETE FROM dependencies")
    _link(connection, root, [file_id for (file_id,) in connection.execute("SELECT id FROM files")], {})


def link_changes(
    connection: sqlite3.Connection, root: Path, before: Mapping[str, Face], after: Mapping[str, Face]
) -> bool:
    """Link again what depends on the changed files, whose faces before and after the scan are given.

    Return whether that concerned a file whose role is a guess, which its importers can outweigh.
    """
    met: set[str] = set()
    names: set[str] = set()
    for path in {*before, *after}:
        old, new = before.get(path), after.get(path)
        met.add(f"content {path}")
        if old and new and old[:-1] == new[:-1]:
            changed = set() if old == new else exports_of(old.exports) ^ exports_of(new.exports)
            names.update(name for name, _ in changed)
        else:
            for face in filter(None, (old, new)):
                met |= dependencies_met_by(path, face.package)
                names.update(name for name, _ in exports_of(face.exports))
    keys = set(_keys(met))
    of_families = msgspec.msgpack.decode(get_meta(connection, "dependencies"), type=dict[str, set[int]])
    families = {family for family, dependencies in of_families.items() if not keys.isdisjoint(dependencies)}
    chosen = {face.id for face in (*before.values(), *after.values())}
    chosen.update(_dependents(connection, keys, families), files_mentioning(connection, names))
    had_guess = any(face.is_guess for face in (*before.values(), *after.values()))
    had_guess = had_guess or _imports_guess(connection, chosen)
    for delete in (f"imports WHERE source {_CHOSEN}", f"dependencies WHERE file {_CHOSEN}"):
        connection.execute(f"DELETE FROM {delete}", (_as_json(chosen),))
    _link(connection, root, sorted(chosen), {f: kept for f, kept in of_families.items() if f not in families})
    return had_guess or _imports_guess(connection, chosen)


def _imports_guess(connection: sqlite3.Connection, sources: set[int]) -> bool:
    select = (
        f"SELECT 1 FROM imports CROSS JOIN files ON files.id = target WHERE is_guess AND source {_CHOSEN}"
    )
    return bool(connection.execute(select, (_as_json(sources),)).fetchone())


def _dependents(connection: sqlite3.Connection, keys: set[int], families: set[str]) -> Iterator[int]:
    for file_id, dependencies in connection.execute("SELECT file, data FROM dependencies"):
        if not keys.isdisjoint(memoryview(dependencies).cast("I")):
            yield file_id
    if families:
        languages = [language.name for language in LANGUAGES if language.family in families]
        rows = connection.execute(f"SELECT id FROM files WHERE language {_CHOSEN}", (_as_json(languages),))
        yield from (file_id for (file_id,) in rows)


def _link(
    connection: sqlite3.Connection, root: Path, chosen: list[int], of_families: dict[str, set[int]]
) -> None:
    tree = _files(RecordingFiles, connection, root)
    ids = dict(connection.execute("SELECT path, id FROM files"))
    rows = connection.execute(
        "SELECT id, path, language, presumed_role, imports FROM files JOIN facts ON file = id"
        f" WHERE id {_CHOSEN}",
        (_as_json(chosen),),
    )
    names = SharedNames(connection)
    for file_id, path, language_name, role, imports in rows:
        language = BY_NAME[language_name]
        if not (language.family and (imports or language.shares_names)):
            continue
        rules = tree.rules(language)
        targets: set[str] = set()
        in_packages: list[tuple[str, ...]] = []
        with tree.recording() as dependencies:
            for imported in decode_imports(imports):
                target = rules.resolve(path, imported)
                # Importing a package uses only those of its files whose names are mentioned.
                if target and len(target.paths) > 1 and language.shares_names:
                    in_packages.append(target.paths)
                elif target:
                    targets.update(target.paths)
        _store(connection, file_id, [ids[target] for target in targets - {path}])
        if dependencies:
            data = array("I", _keys(dependencies)).tobytes()
            connection.execute("INSERT INTO dependencies VALUES (?, ?)", (file_id, data))
        if language.shares_names:
            names.add(User(file_id, path, language.family, role, rules, in_packages))
    for file_id, mentioned in names.links():
        _store(connection, file_id, [ids[target] for target in mentioned])
    of_families |= {family: set(_keys(dependencies)) for family, dependencies in tree.of_families.items()}
    set_meta(connection, "dependencies", msgspec.msgpack.encode(of_families))


def _store(connection: sqlite3.Connection, source: int, targets: list[int]) -> None:
    if targets:
        insert = "INSERT OR IGNORE INTO imports SELECT ?, value FROM json_each(?)"
        connection.execute(insert, (source, str(targets)))


def _keys(dependencies: Iterable[str]) -> list[int]:
    """A checksum that matches by chance only links a file once more."""
    return [zlib.crc32(dependency.encode("utf-8", "replace")) for dependency in dependencies]


def _as_json(values: Iterable[object]) -> str:
    return msgspec.json.encode([*values]).decode()
