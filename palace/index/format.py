"""The index's format: a hash of everything that decides what a scan writes.

An index in another format is rebuilt, so changing a query, a table or the way that words are split needs no
version number. The hash covers contents and relative names only, and so identical installs agree on it.
"""

import functools
import glob
import hashlib
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import palace_scanners
from palace.version import __version__

_PALACE = Path(__file__).parent.parent
SOURCE_FOLDERS = (
    Path(palace_scanners.__file__).parent,
    _PALACE / "index",
    _PALACE / "workspace" / "files",
    _PALACE / "workspace" / "secrets",
)
"""The code that reads, scans and masks files, and that defines tables, postings, roles and rooms."""
HISTORY_FOLDER = _PALACE / "index" / "history"
"""The history has a file and a format of its own, so a change to its code needs no new scan."""
_OTHER_FOLDERS = ("__pycache__", HISTORY_FOLDER.name)
_LIBRARIES = ("tree_sitter", "pystemmer", "chardet")
"""Prefixes of the distributions that parse, stem and decode. The first also covers every grammar."""


@functools.cache
def current_format() -> str:
    return format_of(SOURCE_FOLDERS, sys.path)


def format_of(source_folders: Iterable[Path], library_folders: Iterable[str]) -> str:
    # Python's version decides the Unicode tables, and which imports belong to the standard library.
    digest = hashlib.sha256(repr((sys.version_info[:2], _library_versions(library_folders))).encode())
    for folder in source_folders:
        for name, content in _sources(str(folder)):
            digest.update(f"{name}\0{len(content)}\0".encode() + content)
    return f"{__version__}/{digest.hexdigest()[:16]}"


def _sources(folder: str) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each module and query below a folder, in a fixed order."""
    for name in sorted(os.listdir(folder)):
        if name.endswith((".py", ".scm")) and not name.startswith("."):
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                yield name, file.read()
        elif name.isidentifier() and name not in _OTHER_FOLDERS and os.path.isdir(f"{folder}/{name}"):
            yield from _sources(f"{folder}/{name}")


def _library_versions(folders: Iterable[str]) -> list[str]:
    """Read versions from the names of `.dist-info` folders, as `importlib.metadata` is slow to import."""
    names = {name.lower() for folder in folders for name in glob.glob("*.dist-info", root_dir=folder)}
    return sorted(name for name in names if name.startswith(_LIBRARIES))
