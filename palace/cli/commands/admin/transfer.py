"""The commands that export, import and clean up memory."""

import sys
from typing import Annotated

import typer

from palace.cli import streams
from palace.cli.run import Run, Space, refuse
from palace.errors import PalaceError
from palace.operations.admin.clean import clean
from palace.operations.admin.transfer import export_text, export_to, import_data, import_file
from palace.operations.sessions.friction import friction_reports
from palace_outputs.document import Document

MAX_PIPED_EXPORT_BYTES = 256 * 1024 * 1024

Personal = Annotated[
    bool, typer.Option("--personal", help="Include personal memory, which all your projects share.")
]


def export(
    run: Run,
    file: Annotated[str, typer.Argument(metavar="[FILE]", help="Where to write. Default: stdout.")] = "-",
    personal: Personal = False,
    space: Space = "project",
    friction: Annotated[
        bool, typer.Option("--friction", help="Instead, list FRICTION: reports by category and severity.")
    ] = False,
) -> Document | None:
    """Write the project's entire memory as JSON Lines."""
    if friction:
        refuse("with --friction", {"FILE": file != "-"})
        return friction_reports(run.project)
    if file != "-":
        return export_to(run.project_in(space), file, personal=personal)
    refuse("without a FILE, as the export itself takes stdout", {"--json": run.as_json})
    streams.emit(export_text(run.project_in(space), personal=personal))
    return None


def import_memory(
    run: Run,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="An export (- for stdin), or a Go Mind Palace memory.db.")
    ],
    personal: Personal = False,
    space: Space = "project",
) -> Document:
    """Add the records of an export to memory.

    If the import fails, nothing is changed. A record that is newer in memory than in the file is kept.
    """
    if file == "-":
        if len(data := sys.stdin.buffer.read(MAX_PIPED_EXPORT_BYTES + 1)) > MAX_PIPED_EXPORT_BYTES:
            raise PalaceError(
                f"Standard input is over {MAX_PIPED_EXPORT_BYTES >> 20} MiB. Give the export as a file."
            )
        return import_data(run.project_in(space), data, "stdin", personal=personal)
    return import_file(run.project_in(space), file, personal=personal)


def run_clean(
    run: Run,
    days: Annotated[
        int, typer.Option(min=0, max=100_000, metavar="N", help="Keep what is newer than this many days.")
    ] = 30,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be removed.")] = False,
) -> Document:
    """Remove old sessions and saved outputs. Notes are never removed."""
    return clean(run.project, days=days, dry_run=dry_run)
