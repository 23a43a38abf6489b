"""Keeps the searchable copies of team notes and linked folders in step with their Markdown files.

The check runs before every read of memory, so it compares only sizes and times, and parses a file only when
those have changed.
"""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from palace.errors import PalaceError
from palace.memory.markdown.linked_folders import DOCUMENT, copy_documents, linked_folders, tree_path_of
from palace.memory.markdown.manifest import Manifest, Summary, digest_of
from palace.memory.markdown.markdown_folder import read_markdown, stamps_under
from palace.memory.markdown.team_notes import Mirror, copy_notes, write_note
from palace.memory.meta import NoteMeta
from palace.memory.records import NOTES_FOLDER, NOTES_PATH, Link, Record, Selection
from palace.memory.storage.sqlite import DiscardedError
from palace.workspace.secrets.masking import mask_secrets
from palace.workspace.workspace import Workspace

LARGE_FOLDER_FILES = 200
LARGE_FOLDER_SECONDS = 30
"""A linked folder with more than `LARGE_FOLDER_FILES` files is checked only this often, and by every scan."""
MAX_WARNINGS = 10
RULES_FILE = "AGENTS.md"
RULES_CHARACTERS = 1500


def refresh_copies(mirror: Mirror, *, thorough: bool = False, quiet: bool = False) -> None:
    """Copy the files that have changed. Problems become warnings, since the rest of memory is still useful.

    With `thorough`, large folders are checked even if they were checked recently, and every problem is
    listed.
    """
    try:
        try:
            problems = _refresh(mirror, thorough)
        except DiscardedError:
            problems = _refresh(mirror, thorough)
    except PalaceError as error:
        problems = [f"Markdown notes may be out of date. {error}"]
    if not thorough and len(problems) > MAX_WARNINGS:
        more = len(problems) - MAX_WARNINGS
        problems[MAX_WARNINGS:] = [f"{more} more Markdown files have problems, which `palace scan` lists."]
    for problem in () if quiet else problems:
        mirror.workspace.warn(problem)


def write_team_note(mirror: Mirror, record: Record, anchors: list[Link]) -> Record:
    """Create or rewrite the record's file, and return the copy."""

    if record.kind == DOCUMENT:
        raise PalaceError(
            f"Palace never writes to a linked folder. Edit {NoteMeta.of(record).source} yourself."
        )
    refresh_copies(mirror)
    with mirror.copies.transaction():
        write_note(mirror, record, anchors)
        for link in anchors:
            # The file holds only part of an anchor, so the whole one is saved for the refresh to reuse.
            mirror.copies.link(link)
        _refresh(mirror, thorough=False)
        copy = mirror.copies.get(record.id)
    if copy is None:
        raise PalaceError(
            f"The file of {record.id} was changed by someone else just now. Look in {NOTES_FOLDER}."
        )
    return copy


def folder_rules(workspace: Workspace, records: Iterable[Record]) -> list[str]:
    """The AGENTS.md of each linked folder that one of these records comes from."""
    paths = [record.path for record in records if record.kind == DOCUMENT]
    folders = linked_folders(workspace) if paths else []
    used = [folder for folder in folders if any(path.startswith(tree_path_of(folder)) for path in paths)]
    return [
        f"Rules of {folder}, from its {RULES_FILE}: {rules}" for folder in used if (rules := rules_of(folder))
    ]


def rules_of(folder: Path) -> str:

    try:
        name = next((name for name in os.listdir(folder) if name.lower() == RULES_FILE.lower()), RULES_FILE)
        rules = mask_secrets(read_markdown(folder, name)[0], name).strip()
    except (OSError, PalaceError):
        return ""
    return rules if len(rules) <= RULES_CHARACTERS else f"{rules[:RULES_CHARACTERS]}… (the file has the rest)"


def _refresh(mirror: Mirror, thorough: bool) -> list[str]:
    manifest = Manifest(mirror.copies)
    problems: list[str] = []
    summaries = manifest.summaries()
    folders = {NOTES_PATH: mirror.workspace.root / NOTES_FOLDER}
    folders |= {tree_path_of(folder): folder for folder in linked_folders(mirror.workspace)}
    for place in summaries.keys() - folders.keys():
        with mirror.copies.transaction():
            mirror.copies.delete([record.id for record in mirror.copies.find(Selection(under=place))])
            manifest.forget(place)
    for place, folder in folders.items():
        summary = summaries.get(place, Summary())
        is_large = place != NOTES_PATH and summary.file_count > LARGE_FOLDER_FILES
        if thorough or not is_large or not 0 <= time.time() - summary.checked_at < LARGE_FOLDER_SECONDS:
            stamps = _stamps(place, folder, problems)
            if (stamps or summary.digest) and summary.digest != digest_of(stamps):
                summary = _copy(mirror, place, folder)
            elif is_large:
                manifest.confirm(place, summary)
        problems += summary.problems
    return problems


def _stamps(place: str, folder: Path, problems: list[str]) -> dict[str, str]:
    if place != NOTES_PATH:
        if not folder.is_dir():
            problems.append(
                f"The linked folder {folder} is missing. Restore it, or `palace notes unlink` it."
            )
        return stamps_under(folder)
    if not folder.exists():
        return {}
    if folder.is_symlink() or folder.parent.is_symlink():
        problems.append(
            f"{NOTES_FOLDER} lies behind a symlink, which Palace won't follow. Make it a real folder."
        )
        return {}
    return {name: stamp for name, stamp in stamps_under(folder).items() if name.lower() != "readme.md"}


def _copy(mirror: Mirror, place: str, folder: Path) -> Summary:

    with mirror.copies.transaction():
        # Listed again under the lock, or a note that another process has just written would count as deleted.
        stamps = _stamps(place, folder, [])
        return (
            copy_notes(mirror, stamps)
            if place == NOTES_PATH
            else copy_documents(mirror.copies, folder, stamps)
        )
