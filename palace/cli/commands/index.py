"""Commands that set up, build and describe the index."""

import time
from contextlib import suppress
from typing import Annotated

import typer

from palace.cli import streams
from palace.cli.run import Run
from palace_outputs.document import Document


def init(
    run: Run, force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False
) -> Document:
    """Write settings and rooms for you to edit and commit.

    Optional: everything works without them.
    """
    from palace.operations.admin.init import init

    return init(run.project, force=force)


def scan(
    run: Run, full: Annotated[bool, typer.Option("--full", help="Read every file again.")] = False
) -> Document:
    """Build or update the index."""
    from palace.operations.admin.scan import scan

    return scan(run.project, full=full)


def status(run: Run) -> Document:
    """Show the state of the index and where data is kept."""
    from palace.operations.admin.status import status

    return status(run.project)


def watch(run: Run) -> None:
    """Keep the index fresh until Ctrl-C, printing a line for each scan."""
    from palace.operations.admin.watch import watch

    # A progress bar would stay on the screen, under the lines, for as long as this runs.
    run.project.progress = None
    with suppress(KeyboardInterrupt):
        for number, done in enumerate(watch(run.project)):
            for warning in done.warnings:
                streams.complain("warning", warning)
            if done.updated or number == 0:
                counts = f"{done.updated:,} updated, {done.file_count:,} indexed"
                hint = "" if number else " Watching; Ctrl-C stops."
                streams.emit(f"{time.strftime('%H:%M:%S')} {counts} in {done.seconds:.2f} s.{hint}")
