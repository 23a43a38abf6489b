"""`palace watch`."""

import time
from contextlib import suppress

from palace.cli import streams
from palace.cli.run import Run


def watch(run: Run) -> None:
    """Keep the index fresh until Ctrl-C, printing a line for each scan."""
    from palace.operations.watch import watch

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
