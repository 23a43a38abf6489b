"""Spare copies of the team notes that Palace writes, which `git clean` deletes until they are committed."""

import os
from contextlib import suppress

from palace.errors import PalaceError
from palace.memory.markdown.markdown_folder import read_markdown, stamps_under
from palace.memory.markdown.note_format import parse
from palace.memory.records import NOTES_FOLDER
from palace.memory.storage.locations import spare_notes_folders
from palace.memory.storage.store import Store
from palace.workspace.git.command import run_git
from palace.workspace.workspace import Workspace


def save_spare(workspace: Workspace, name: str, data: bytes) -> None:
    try:
        workspace.write(spare_notes_folders(workspace)[0] / name, data)
    except PalaceError as error:
        workspace.warn(f"{NOTES_FOLDER}/{name} has no spare copy, so commit it soon. {error}")


def remove_spares(workspace: Workspace, name: str, note_id: str) -> None:
    """Delete a note's spare copies, also those that were made before its file was renamed."""
    for folder in spare_notes_folders(workspace):
        for spare in stamps_under(folder):
            with suppress(PalaceError):  # a copy that can't be parsed states no id
                if spare == name or parse(read_markdown(folder, spare)[0]).id == note_id:
                    (folder / spare).unlink(missing_ok=True)


def restore_missing(workspace: Workspace, copies: Store) -> list[str]:
    """Write back each note that neither the working tree nor any commit has. Return their paths."""
    restored = []
    for folder in spare_notes_folders(workspace):
        for name in sorted(stamps_under(folder)):
            path, text = f"{NOTES_FOLDER}/{name}", read_markdown(folder, name)[0]
            file = workspace.root / path
            # A note that is known by its id has only been renamed.
            if not (os.path.lexists(file) or copies.get(parse(text).id) or _was_committed(workspace, path)):
                workspace.refuse_links_to(file.parent)
                workspace.write(file, text.encode())
                restored.append(path)
    return restored


def _was_committed(workspace: Workspace, path: str) -> bool:
    """A note that was committed and is missing was deleted on purpose, or belongs to another branch."""
    arguments = ("rev-list", "--all", "--full-history", "-1", "--", path)
    return workspace.is_git and bool(run_git(workspace.root, *arguments).strip())
