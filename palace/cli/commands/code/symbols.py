"""The `palace symbols` command."""

from typing import Annotated

import typer

from palace.cli.run import Run
from palace.operations.code.symbol_lines import symbol_lines
from palace_outputs.document import Document


def run_symbols(run: Run, file: Annotated[str, typer.Argument(metavar="FILE", help="The file.")]) -> Document:
    """List a file's symbols with their lines. It reads the file, and never scans."""
    return symbol_lines(run.project, file)
