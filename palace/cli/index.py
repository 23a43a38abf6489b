"""Commands that set up, build and describe the index."""

from typing import Annotated

import typer

from palace.cli.run import Run
from palace_outputs.document import Document


def init(
    run: Run, force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False
) -> Document:
    """Write settings and rooms for you to edit and commit.

    Optional: everything works without them.
    """
    from palace.operations.init import init

    return init(run.project, force=force)


def scan(
    run: Run, full: Annotated[bool, typer.Option("--full", help="Read every file again.")] = False
) -> Document:
    """Build or update the index."""
    from palace.operations.scan import scan

    return scan(run.project, full=full)


def status(run: Run) -> Document:
    """Show the state of the index and where data is kept."""
    from palace.operations.status import status

    return status(run.project)
