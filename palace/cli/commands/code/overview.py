"""The `palace overview` command."""

from palace.cli.run import Run
from palace.operations.packs.overview import overview
from palace_outputs.document import Document


def run_overview(run: Run) -> Document:
    """Say what the project is, how to build and test it, and where to start."""
    return overview(run.project)
