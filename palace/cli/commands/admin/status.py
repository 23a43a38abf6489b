"""The commands that set up a project and describe its index."""

from typing import Annotated

import typer

from palace.cli.run import Run
from palace.operations.admin.init import init
from palace.operations.admin.status import status
from palace_outputs.document import Document


def run_init(
    run: Run, force: Annotated[bool, typer.Option("--force", help="Replace files that exist.")] = False
) -> Document:
    """Write settings and rooms for you to edit and commit.

    Optional: everything works without them.
    """
    return init(run.project, force=force)


def run_status(run: Run) -> Document:
    """Show the state of the index and where data is kept."""
    return status(run.project)
