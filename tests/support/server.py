"""The official MCP client on a real `palace serve`, without `async` in the test."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters, types
from mcp.client.stdio import stdio_client

from support.repo import PALACE, Repo
from support.schemas import validated


@dataclass
class Connection:
    portal: BlockingPortal
    client: Client
    progress: list[tuple[float, float | None]] = field(default_factory=list)
    """Every progress notification so far."""

    def call(self, tool: str, /, **arguments: Any) -> str:
        return self._text(tool, arguments, is_error=False)

    def json(self, tool: str, /, **arguments: Any) -> dict[str, Any]:
        return validated(self.call(tool, format="json", **arguments))

    def error(self, tool: str, /, **arguments: Any) -> str:
        return self._text(tool, arguments, is_error=True)

    def tools(self) -> list[types.Tool]:
        return self.portal.call(self.client.list_tools).tools

    def read(self, uri: str) -> str:
        (content,) = self.portal.call(self.client.read_resource, uri).contents
        assert isinstance(content, types.TextResourceContents)
        return content.text

    def _text(self, tool: str, arguments: dict[str, Any], *, is_error: bool) -> str:
        result = self.portal.call(
            partial(self.client.call_tool, tool, arguments, progress_callback=self._record_progress)
        )
        (content,) = result.content
        assert isinstance(content, types.TextContent)
        assert bool(result.is_error) == is_error, content.text
        assert result.structured_content is None, "the answer was sent twice"
        return content.text

    async def _record_progress(self, progress: float, total: float | None, message: str | None) -> None:
        self.progress.append((progress, total))


@contextmanager
def serve(repo: Repo, *flags: str) -> Iterator[Connection]:
    program = StdioServerParameters(
        command=PALACE[0], args=[*PALACE[1:], "serve", "--root", str(repo.root), *flags], env=dict(os.environ)
    )
    # The real stderr, because pytest's stand-in may have no file descriptor to hand to a child.
    with connected_by(stdio_client(program, errlog=sys.__stderr__ or sys.stderr)) as connection:
        yield connection


@contextmanager
def connected_by(transport: Any) -> Iterator[Connection]:
    client = Client(transport, read_timeout_seconds=120)
    with start_blocking_portal() as portal:
        connected = portal.wrap_async_context_manager(client)
        connected.__enter__()
        try:
            yield Connection(portal, client)
        finally:
            # Passing a failed assertion through the client's task groups would bury it in exception groups.
            connected.__exit__(None, None, None)
