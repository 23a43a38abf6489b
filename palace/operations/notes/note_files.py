"""The Markdown that memory reads: team notes, and linked folders."""

import os
from pathlib import Path

from palace.errors import PalaceError
from palace.memory.markdown.copies import rules_of
from palace.memory.markdown.linked_folders import add_folder, linked_folders, remove_folder, tree_path_of
from palace.memory.markdown.manifest import Manifest, Summary
from palace.memory.markdown.spare_notes import restore_missing
from palace.memory.records import NOTES_FOLDER, NOTES_PATH, Selection
from palace.operations.notes.anchored import present
from palace.project import Project
from palace_outputs.documents.transfer import LinkedFolder, LinkedFolders, RestoredNotes, TeamNotes


def list_notes(project: Project) -> TeamNotes:
    folders = _folders(project)
    notes = present(project, project.memory.copies.find(Selection(path=NOTES_PATH)))
    return TeamNotes(notes=sorted(notes, key=lambda note: note.source), folders=folders)


def restore_notes(project: Project) -> RestoredNotes:
    """Write back the team notes that Palace wrote, and that were deleted before they were committed."""
    memory = project.memory
    memory.refresh_copies()
    return RestoredNotes(files=restore_missing(project.workspace, memory.copies))


def link_folder(project: Project, spelling: str) -> LinkedFolders:
    folder = _resolved(spelling)
    if not os.path.isdir(folder) or not os.access(folder, os.R_OK | os.X_OK):
        raise PalaceError(f"{spelling} is not a folder that can be read. Give a folder of Markdown files.")
    if os.fsencode(folder).decode(errors="replace") != str(folder):
        raise PalaceError(f"The path {spelling!r} is not valid Unicode. Rename the folder.")
    if folder.is_relative_to(project.workspace.root / NOTES_FOLDER):
        raise PalaceError(f"{NOTES_FOLDER} holds team notes, which are always searched. Link another folder.")
    for other in linked_folders(project.workspace):
        if other != folder and (other.is_relative_to(folder) or folder.is_relative_to(other)):
            raise PalaceError(f"{folder} overlaps {other}, which is linked already. Unlink that first.")
    add_folder(project.workspace, folder)
    return LinkedFolders(folders=_folders(project))


def unlink_folder(project: Project, spelling: str) -> LinkedFolders:
    linked = linked_folders(project.workspace)
    folder = Path(spelling) if Path(spelling) in linked else _resolved(spelling)
    if folder not in linked:
        raise PalaceError(f"{spelling} is not linked. `palace notes list` shows the folders that are.")
    remove_folder(project.workspace, folder)
    return LinkedFolders(folders=_folders(project))


def _resolved(spelling: str) -> Path:
    if not spelling:
        raise PalaceError("The folder's path is empty. Give a folder of Markdown files.")
    return Path(os.path.realpath(os.path.expanduser(spelling)))


def _folders(project: Project) -> list[LinkedFolder]:
    project.memory.refresh_copies(thorough=True)
    summaries = Manifest(project.memory.copies).summaries()
    return [
        LinkedFolder(
            path=str(folder),
            file_count=summaries.get(tree_path_of(folder), Summary()).file_count,
            has_rules=bool(rules_of(folder)),
        )
        for folder in linked_folders(project.workspace)
    ]
