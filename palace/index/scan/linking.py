"""Stores the edges between files, which come from imports and from names shared within a package."""

import functools
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from palace.errors import PalaceError
from palace.index.database import get_meta, set_meta
from palace.index.roles import Role
from palace.index.snapshot import decode_imports
from palace.workspace.discovery import checkout_at
from palace.workspace.files.reading import SkipReason, read_source
from palace_scanners.facts import Import
from palace_scanners.imports import RepositoryFiles
from palace_scanners.language import Language
from palace_scanners.languages import BY_NAME

MAX_DEFINERS = 2
"""If more visible files than this define a name, mentioning the name links to none of them."""
MAX_NAMESAKES = 200


def repository_files(connection: sqlite3.Connection, root: Path) -> RepositoryFiles:
    def read(path: str) -> str | None:
        source = read_source(root, path)
        if source == SkipReason.READ_ERROR:
            raise PalaceError(
                f"Reading {path} failed, so imports can't be linked. Check the disk, and try again."
            )
        return None if isinstance(source, SkipReason) else source.text

    packages = dict(connection.execute("SELECT path, package FROM files"))
    return RepositoryFiles(packages, read, lambda folder: checkout_at(root / folder) is not None)


def link_imports(connection: sqlite3.Connection, root: Path, changed: list[str], *, everything: bool) -> None:
    """Rebuild the edges of the changed files, or of all files if asked to or if a manifest changed.

    A file's edges depend only on its content, the other files' paths and exports, and the manifests.
    """
    consulted = set(get_meta(connection, "consulted").decode().split("\0"))
    everything = everything or not consulted.isdisjoint(changed)
    ids = dict(connection.execute("SELECT path, id FROM files"))
    chosen = ",".join(str(ids[path]) for path in changed if path in ids)
    connection.execute("DELETE FROM imports" + ("" if everything else f" WHERE source IN ({chosen})"))
    linker = _Linker(connection, repository_files(connection, root))
    rows = connection.execute(
        """SELECT id, path, language, presumed_role, imports, mentions FROM files
        JOIN facts ON facts.file = id JOIN uses ON uses.file = id WHERE (reference_count OR mentions != '')"""
        + ("" if everything else f" AND id IN ({chosen})")
    )
    edges = {
        (file_id, ids[target])
        for file_id, path, language, role, imports, mentions in rows
        for target in linker.targets(path, BY_NAME[language], role, decode_imports(imports), mentions)
        if target != path
    }
    connection.executemany("INSERT INTO imports VALUES (?, ?)", sorted(edges))
    still_consulted = linker.tree.consulted | (set() if everything else consulted)
    set_meta(connection, "consulted", "\0".join(still_consulted).encode())


class _Linker:
    def __init__(self, connection: sqlite3.Connection, tree: RepositoryFiles) -> None:
        self._connection = connection
        self.tree = tree

    def targets(
        self, path: str, language: Language, role: int, imports: list[Import], mentions: str
    ) -> Iterator[str]:
        if not language.family:
            return
        rules = self.tree.rules(language)
        in_packages: set[str] = set()
        for imported in imports:
            target = rules.resolve(path, imported)
            # Importing a package uses only those of its files whose names are mentioned.
            if target and len(target.paths) > 1 and language.shares_names:
                in_packages.update(target.paths)
            elif target:
                yield from target.paths
        words = set(mentions.split("\n")) if mentions else set()
        for word in words:
            definers = self._definers.get((language.family, word), ())
            visible = {
                other
                for other, owner, is_test in (definers if len(definers) <= MAX_NAMESAKES else ())
                if (not owner or owner in words)
                and (other == path or other in in_packages or rules.sees(path, other))
                and not (role == Role.SOURCE and is_test)
            }
            if len(visible) <= MAX_DEFINERS and path not in visible:
                yield from visible

    @functools.cached_property
    def _definers(self) -> dict[tuple[str, str], list[tuple[str, str, int]]]:
        """Map a language family and a name to each defining file, the owner and if it is surely a test."""
        definers = defaultdict(list)
        rows = self._connection.execute(
            "SELECT path, language, presumed_role = ? AND NOT is_guess, exports FROM files"
            " WHERE exports != ''",
            (int(Role.TEST),),
        )
        for path, language, is_test, exports in rows:
            for qualified in exports.split("\n"):
                owner, _, name = qualified.rpartition(".")
                definers[BY_NAME[language].family, name].append((path, owner, is_test))
        return definers
