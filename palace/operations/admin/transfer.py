"""Exports memory to a file, and imports an export or a Go Mind Palace database."""

import os
from collections.abc import Callable
from pathlib import Path

from palace.errors import PalaceError
from palace.memory.exchange.export_format import KIND, Space, export_lines, read_export
from palace.memory.exchange.go_database import SQLITE_MARK
from palace.memory.exchange.go_import import read_go_memory
from palace.memory.storage.merging import Contents, MergeResult, contents_of, merge
from palace.memory.storage.store import Store
from palace.project import Project
from palace.workspace.files.decoding import decode_exactly
from palace_outputs.documents.transfer import Exported, Imported
from palace_outputs.phrases import counted


def export_text(project: Project, *, personal: bool = False) -> str:
    return b"\n".join(export_lines(_everything(project, personal))).decode()


def export_to(project: Project, file: str, *, personal: bool = False) -> Exported:
    path = Path(os.path.expanduser(file))
    if os.path.lexists(path) and not _is_replaceable(path):
        raise PalaceError(f"{file} exists, and is not an earlier export. Choose another name, or remove it.")
    spaces = _everything(project, personal)
    project.workspace.write(path.absolute(), b"".join(line + b"\n" for line in export_lines(spaces)))
    return Exported(
        file=file,
        record_count=sum(len(contents.records) for contents in spaces.values()),
        revision_count=sum(len(contents.revisions) for contents in spaces.values()),
        link_count=sum(len(contents.links) for contents in spaces.values()),
    )


def import_file(project: Project, file: str, *, personal: bool = False) -> Imported:

    path = Path(os.path.expanduser(file))
    try:
        data = path.read_bytes()
    except OSError as error:
        raise PalaceError(f"Can't read {file}: {error.strerror}. Give the path of an export.") from error
    if data.startswith(SQLITE_MARK):
        return _import(project, file, lambda: {"project": read_go_memory(project.memory, path)}, personal)
    return import_data(project, data, file, personal=personal)


def import_data(project: Project, data: bytes, origin: str, *, personal: bool = False) -> Imported:
    return _import(project, origin, lambda: read_export(_text_of(data)), personal)


def _import(
    project: Project, origin: str, read: Callable[[], dict[Space, Contents]], personal: bool
) -> Imported:
    try:
        spaces = read()
    except PalaceError as error:
        raise PalaceError(f"Nothing was imported from {origin}: {error}") from error
    if not personal and (left := spaces.pop("personal", None)):
        count = counted(len(left.records), "personal record")
        project.workspace.warn(f"Left out {count} in {origin}. Add --personal to import those too.")
    outcome, stores = MergeResult(), _stores(project, personal)
    order = sorted(spaces)  # one order of locking, so that two imports can't wait for each other
    with project.memory.transactions(stores[space] for space in order):
        for space in order:
            merge(spaces[space], stores[space], outcome)
    return Imported(
        added_count=outcome.added,
        updated_count=outcome.updated,
        unchanged_count=outcome.unchanged,
        kept=outcome.kept,
        renamed=outcome.renamed,
    )


def _text_of(data: bytes) -> str:
    try:
        return decode_exactly(data)
    except PalaceError as error:
        raise PalaceError(
            f"{error}. Give a file from `palace export`, saved as UTF-8 and unpacked if it is compressed."
        ) from error


def _stores(project: Project, personal: bool) -> dict[Space, Store]:
    stores: dict[Space, Store] = {"project": project.memory.shared, "personal": project.memory.personal}
    return stores if personal else {"project": stores["project"]}


def _everything(project: Project, personal: bool) -> dict[Space, Contents]:
    return {space: contents_of(store) for space, store in _stores(project, personal).items()}


def _is_replaceable(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    try:
        with path.open("rb") as file:
            start = file.readline(200)
    except OSError:
        return False
    return not start or KIND.encode() in start
