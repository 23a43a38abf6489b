"""The `palace map` command."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from palace.cli import streams
from palace.cli.run import RANGE_HELP, Run, refuse
from palace.operations.code.floor_map import floor_map, save_map
from palace_outputs.document import Document
from palace_outputs.map.mermaid import to_mermaid


def draw(
    run: Run,
    form: Annotated[
        Literal["html", "mermaid"],
        typer.Option("--format", help="A page to open, or a Mermaid flowchart on standard output."),
    ] = "html",
    diff: Annotated[
        str | None, typer.Option(metavar="RANGE", help=f"Highlight what this range changed: {RANGE_HELP}")
    ] = None,
    output: Annotated[str | None, typer.Option(metavar="FILE", help="Write the map here instead.")] = None,
) -> Document | None:
    """Draw the rooms (areas of code) and their dependencies as a floor plan.

    Writes .palace/outputs/map.html, one file that needs no network.
    """
    if form == "mermaid" and output is None:
        refuse("with --format mermaid, unless --output names a file", {"--json": run.as_json})
        streams.emit(to_mermaid(floor_map(run.project, diff)))
        return None
    document = floor_map(run.project, diff)
    save_map(run.project.workspace, document, form, None if output is None else Path(output))
    run.written = document.file
    return document
