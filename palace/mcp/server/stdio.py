"""Runs the server over standard input and output."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TextIO

import anyio
from mcp.server.stdio import stdio_server

from palace.index.watch.watcher import Watcher
from palace.mcp.catalog import listed_tools
from palace.mcp.server.app import create_server
from palace.mcp.server.garbage import prepare_for_long_run
from palace.mcp.server.requests import Wire
from palace.project import Project

_SECONDS_TO_CLOSE = 3


def serve_stdio(output: TextIO, root: str | None, groups: Sequence[str], spaces: Sequence[str]) -> NoReturn:
    listed = listed_tools(groups)
    project = Project(root)
    project.index.watch(Watcher(project.workspace))
    project.index.share()

    server = create_server(project, listed, spaces)

    async def serve() -> None:
        both_ways: Any = Wire(output)
        async with stdio_server(both_ways, both_ways) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    prepare_for_long_run()
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda number, _frame: _leave(project.close, 128 + number))
    try:
        anyio.run(serve)
    except* ConnectionError:
        pass  # The client died while it was being answered.
    _leave(project.close, 0)


def _leave(close: Callable[[], None], code: int) -> NoReturn:
    """Cancel any scan, then exit without waiting for threads that are stuck in a read or a parser."""
    closing = threading.Thread(target=close, daemon=True)
    closing.start()
    closing.join(_SECONDS_TO_CLOSE)
    try:
        sys.stderr.flush()
    finally:
        os._exit(code)
