"""The commands that editors start: `palace serve` and `palace hook`."""

from typing import Annotated

import typer

from palace.cli import streams
from palace.cli.hook import run_hook
from palace.cli.run import Run, refuse
from palace.cli.table import load_mode

DEFAULT_HOST, DEFAULT_PORT, DEFAULT_RATE = "127.0.0.1", 7425, 6000


def serve(
    run: Run,
    tools: Annotated[
        str,
        typer.Option(
            metavar="GROUP,...", help="List these groups of tools besides the default ones, or all."
        ),
    ] = "",
    space: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME,...", help="The spaces of memory to serve. global is personal memory."),
    ] = None,
    http: Annotated[
        bool, typer.Option("--http", help="Serve a team over HTTP at /mcp, with access tokens.")
    ] = False,
    host: Annotated[str, typer.Option(metavar="ADDRESS", help="The address to listen on.")] = DEFAULT_HOST,
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port to listen on. 0 picks any free port.")
    ] = DEFAULT_PORT,
    rate: Annotated[
        int, typer.Option(min=1, metavar="N", help="Requests allowed per minute for each user or service.")
    ] = DEFAULT_RATE,
    allow_origin: Annotated[
        list[str] | None, typer.Option(metavar="URL", help="Accept browsers at this origin. Repeatable.")
    ] = None,
) -> None:
    """Serve MCP on standard input and output, or over HTTP."""
    groups, spaces = _names(tools), _names(",".join(space or ())) or ["project"]
    if http:
        load_mode("serve --http")(run.project, groups, spaces, (host, port), allow_origin or (), rate)
        return
    changed = {"--host": host != DEFAULT_HOST, "--port": port != DEFAULT_PORT, "--rate": rate != DEFAULT_RATE}
    refuse("without --http", changed | {"--allow-origin": bool(allow_origin)})
    # Take stdout before the server loads, so that a module which prints on import cannot reach the client.
    output = streams.take_stdout()
    load_mode("serve")(output, run.root, groups, spaces)


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def hook(
    run: Run,
    event: Annotated[
        str, typer.Argument(metavar="EVENT", help="session-start, pre-edit, post-edit or session-end.")
    ],
    client: Annotated[
        str, typer.Option(metavar="NAME", help="claude-code, codex, gemini, vscode, copilot or cursor.")
    ] = "claude-code",
) -> None:
    """Answer one of a client's hooks, given its JSON on stdin.

    Exits 0 whatever goes wrong.
    """
    run_hook([event, "--client", client, *(["--root", run.root] if run.root else [])])
