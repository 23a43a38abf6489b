"""The life of a server process on standard input and output."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TextIO

_SECONDS_TO_CLOSE = 3


def serve_stdio(root: str | None, groups: Sequence[str], spaces: Sequence[str]) -> NoReturn:
    wire = _take_stdout()
    # Imported only now, so that not even a module that prints as it loads can reach the client.
    from palace.mcp.registry import listed_tools
    from palace.project import Project

    listed = listed_tools(groups)
    project = Project(root)
    project.index.watch()

    import anyio
    from mcp.server.stdio import stdio_server

    from palace.mcp.server.app import create_server
    from palace.mcp.server.requests import Wire

    server = create_server(project, listed, spaces)

    async def serve() -> None:
        both_ways: Any = Wire(wire)
        async with stdio_server(both_ways, both_ways) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    # Otherwise each full collection walks the SDK's many objects, in the middle of some answer.
    gc.freeze()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, _frame: _leave(project.close, 128 + number))
    try:
        anyio.run(serve)
    except* ConnectionError:
        pass  # The client died while it was being answered.
    _leave(project.close, 0)


def _take_stdout() -> TextIO:
    """A private copy of stdout. Descriptor 1 becomes stderr for good, where the SDK would give it back."""
    wire = os.fdopen(os.dup(1), "w", encoding="utf-8", newline="\n")
    os.dup2(2, 1)
    return wire


def _leave(close: Callable[[], None], code: int) -> NoReturn:
    """Cancel any scan, then exit without waiting for threads that are stuck in a read or a parser."""
    closing = threading.Thread(target=close, daemon=True)
    closing.start()
    closing.join(_SECONDS_TO_CLOSE)
    try:
        sys.stderr.flush()
    finally:
        os._exit(code)
