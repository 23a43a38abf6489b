"""The commands that build the index and keep it up to date."""

import time
from contextlib import suppress
from typing import Annotated

import typer

from palace.cli import streams
from palace.cli.run import Run
from palace.operations.admin.scan import scan
from palace.operations.admin.watch import watch
from palace_outputs.document import Document


def run_scan(
    run: Run, full: Annotated[bool, typer.Option("--full", help="Read every file again.")] = False
) -> Document:
    """Build or update the index."""
    return scan(run.project, full=full)


def run_watch(run: Run) -> None:
    """Keep the index fresh until Ctrl-C, printing a line for each scan."""
    # A progress bar would stay on the screen, under the lines, for as long as this runs.
    run.project.report_progress(None)
    with suppress(KeyboardInterrupt):
        for number, done in enumerate(watch(run.project)):
            for warning in done.warnings:
                streams.complain("warning", warning)
            if done.updated or number == 0:
                counts = f"{done.updated:,} updated, {done.file_count:,} indexed"
                hint = "" if number else " Watching; Ctrl-C stops."
                streams.emit(f"{time.strftime('%H:%M:%S')} {counts} in {done.seconds:.2f} s.{hint}")
