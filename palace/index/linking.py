"""Imports become edges between files."""

import sqlite3
from pathlib import Path

import msgspec

from palace.index.database import get_meta, set_meta
from palace.workspace.listing import SkipReason
from palace.workspace.reading import read_source
from palace_scanners.facts import Import
from palace_scanners.imports import SourceTree
from palace_scanners.languages import BY_NAME

decode_imports = msgspec.msgpack.Decoder(list[Import]).decode


def source_tree(connection: sqlite3.Connection, root: Path) -> SourceTree:
    def read(path: str) -> str | None:
        source = read_source(root, path)
        return None if isinstance(source, SkipReason) else source.text

    return SourceTree(dict(connection.execute("SELECT path, package FROM files")), read)


def link_imports(connection: sqlite3.Connection, root: Path, changed: list[str], *, everything: bool) -> None:
    """An import's target depends only on the importer, on which files there are, and on the manifests."""
    consulted = set(get_meta(connection, "consulted").decode().split("\0"))
    everything = everything or not consulted.isdisjoint(changed)
    ids = dict(connection.execute("SELECT path, id FROM files"))
    chosen = ",".join(str(ids[path]) for path in changed if path in ids)
    only = "" if everything else f"AND id IN ({chosen})"
    connection.execute("DELETE FROM imports" + ("" if everything else f" WHERE source IN ({chosen})"))
    tree = source_tree(connection, root)
    edges: set[tuple[int, int]] = set()
    rows = connection.execute(
        f"SELECT id, path, language, imports FROM files JOIN facts ON file = id WHERE reference_count {only}"
    )
    for file_id, path, language, imports in rows:
        for imported in decode_imports(imports):
            if target := tree.resolve(BY_NAME[language], path, imported):
                edges.update((file_id, ids[found]) for found in target.paths if found != path)
    connection.executemany("INSERT INTO imports VALUES (?, ?)", sorted(edges))
    set_meta(
        connection, "consulted", "\0".join(tree.consulted | (set() if everything else consulted)).encode()
    )
