"""Folders of Markdown that a person has linked to a project, and searchable copies of their files.

The list of folders is kept in the user's own data folder, so that a repository cannot add to it.
"""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from palace.errors import PalaceError
from palace.memory.markdown.front_matter import without_front_matter
from palace.memory.markdown.manifest import Entry, Manifest, Summary
from palace.memory.markdown.markdown_folder import read_markdown
from palace.memory.meta import NoteMeta
from palace.memory.records import Record
from palace.memory.storage import locations
from palace.memory.storage.store import Store
from palace.workspace.clock import timestamp_of
from palace.workspace.files.safe_io import write_atomically, write_failure
from palace.workspace.secrets.masking import mask_secrets
from palace.workspace.workspace import Workspace

DOCUMENT = "document"
LINKED_PATH = "/linked"


def tree_path_of(folder: Path) -> str:
    """The path in memory's tree under which a folder's documents are kept."""
    return f"{LINKED_PATH}/{_key(folder)}"


def linked_folders(workspace: Workspace) -> list[Path]:
    folders = []
    with suppress(OSError):
        for file in _list_folder(workspace).iterdir():
            if not file.name.startswith("."):
                with suppress(OSError):
                    folders.append(Path(os.fsdecode(file.read_bytes())))
    return sorted(folders)


def add_folder(workspace: Workspace, folder: Path) -> None:
    # Each link is a file of its own, so that two processes can't undo each other's change.
    write_atomically(_list_folder(workspace) / _key(folder), os.fsencode(folder))


def remove_folder(workspace: Workspace, folder: Path) -> None:
    file = _list_folder(workspace) / _key(folder)
    try:
        file.unlink(missing_ok=True)
    except OSError as error:
        raise write_failure(file, error) from error


def _list_folder(workspace: Workspace) -> Path:
    """The folder that lists this project's links. It is the same in every worktree and after `git init`."""
    project = workspace.root
    if checkout := workspace.checkout:
        main = checkout.common_dir.parent if checkout.common_dir.name == ".git" else checkout.common_dir
        project = main / workspace.root.relative_to(checkout.top)
    return locations.home() / "linked" / _key(project)


def _key(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]


SECTION_CHARACTERS = 2000
"""About 500 tokens, so that several fit in one answer."""

_HEADING_OR_FENCE = re.compile(r"^(?:(```|~~~)|#{1,6}[ \t])", re.MULTILINE)


def copy_documents(copies: Store, folder: Path, stamps: dict[str, str]) -> Summary:
    """Copy the files whose stamps differ from the manifest. The caller holds the transaction."""
    manifest, place = Manifest(copies), tree_path_of(folder)
    before = manifest.entries(place)
    entries = {name: entry for name, entry in before.items() if entry.stamp == stamps.get(name)}
    copies.delete([record_id for name in before.keys() - entries.keys() for record_id in before[name].ids])
    for name in sorted(stamps.keys() - entries.keys()):
        try:
            records = list(_documents(folder, name))
        except PalaceError as error:
            entries[name] = Entry(stamps[name], problem=str(error))
        else:
            entries[name] = Entry(stamps[name], [copies.restore(record).id for record in records])
    problems = [
        f"{folder / name} is not searched: {e.problem}." for name, e in sorted(entries.items()) if e.problem
    ]
    return manifest.save(place, entries, problems)


def sections(text: str) -> list[str]:
    """Split a long file at its headings, and a long section between paragraphs. A short file stays whole."""
    starts, fence = [0], None
    for mark in _HEADING_OR_FENCE.finditer(text if len(text) > SECTION_CHARACTERS else ""):
        if mark[1]:
            fence = None if fence == mark[1] else fence or mark[1]
        elif not fence and "\n" in text[starts[-1] : mark.start()].strip():  # a bare title joins what follows
            starts.append(mark.start())
    pieces = []
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        while end - start > SECTION_CHARACTERS:
            limit = start + SECTION_CHARACTERS
            breaks = (text.rfind(gap, start + SECTION_CHARACTERS // 4, limit) for gap in ("\n\n", "\n", " "))
            cut = next((position for position in breaks if position > 0), limit)
            pieces.append(text[start:cut])
            start = cut
        pieces.append(text[start:end])
    return [piece.strip() for piece in pieces if piece.strip()]


def _documents(folder: Path, name: str) -> Iterator[Record]:
    text, modified = read_markdown(folder, name)
    for number, section in enumerate(sections(mask_secrets(without_front_matter(text), name)), 1):
        path = f"{tree_path_of(folder)}/{name}/{number}"
        yield Record(
            id=f"m_{hashlib.sha256(path.encode()).hexdigest()[:12]}",
            path=path,
            name=PurePosixPath(name).stem,
            kind=DOCUMENT,
            body=section,
            meta=NoteMeta.entries(source=str(folder / name)),
            created_at=timestamp_of(modified),
            updated_at=timestamp_of(modified),
            used_at=timestamp_of(modified),
        )
