"""The commands that list team notes and link folders of Markdown."""

from typing import Annotated

import typer

from palace.cli.run import MaxTokens, Run
from palace.operations.notes.note_files import link_folder, list_notes, restore_notes, unlink_folder
from palace_outputs.document import Document

Folder = Annotated[
    str, typer.Argument(metavar="FOLDER", help="An Obsidian vault, or any folder of Markdown.")
]


def run_list_notes(run: Run, max_tokens: MaxTokens = None) -> Document:
    """List team notes and linked folders."""
    run.max_tokens = max_tokens
    return list_notes(run.project)


def restore(run: Run) -> Document:
    """Bring back team notes that were deleted before they were committed."""
    return restore_notes(run.project)


def link(run: Run, folder: Folder) -> Document:
    """Make a folder of Markdown searchable by recall.

    Palace never writes there.
    """
    return link_folder(run.project, folder)


def unlink(run: Run, folder: Folder) -> Document:
    """Stop searching a linked folder."""
    return unlink_folder(run.project, folder)
