"""`palace serve`."""

from typing import Annotated

import typer

from palace.cli.run import Run


def serve(
    run: Run,
    tools: Annotated[
        str,
        typer.Option(
            metavar="GROUP,...", help="List these groups of tools besides the default ones, or all."
        ),
    ] = "",
    space: Annotated[
        str, typer.Option(metavar="NAME", help="The space of memory. global is your personal memory.")
    ] = "project",
) -> None:
    """Serve MCP on standard input and output."""
    from palace.mcp.stdio import serve_stdio

    serve_stdio(run.root, [group.strip() for group in tools.split(",") if group.strip()], space)
