"""Folders of Markdown that a person has linked to a project. The list is theirs, never the repository's."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from palace.memory.storage import locations
from palace.workspace.files.safe_io import write_atomically, write_failure
from palace.workspace.workspace import Workspace

DOCUMENT = "document"
LINKED_PATH = "/linked"


def place_of(folder: Path) -> str:
    """Where its documents are in the tree of memory."""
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
    # A file for each, so that two processes can't undo each other's change.
    write_atomically(_list_folder(workspace) / _key(folder), os.fsencode(folder))


def remove_folder(workspace: Workspace, folder: Path) -> None:
    file = _list_folder(workspace) / _key(folder)
    try:
        file.unlink(missing_ok=True)
    except OSError as error:
        raise write_failure(file, error) from error


def _list_folder(workspace: Workspace) -> Path:
    """The same for every worktree, and before and after `git init`."""
    project = workspace.root
    if checkout := workspace.checkout:
        main = checkout.common_dir.parent if checkout.common_dir.name == ".git" else checkout.common_dir
        project = main / workspace.root.relative_to(checkout.top)
    return locations.home() / "linked" / _key(project)


def _key(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
