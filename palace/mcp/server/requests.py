"""Feeds lines from standard input to the SDK. It refuses huge ones, and waits for answers at the end."""

import json
import re
import sys
from collections.abc import AsyncIterator
from typing import TextIO

import anyio
import anyio.to_thread

from palace.mcp.call import MAX_REQUEST_BYTES

SECONDS_TO_FINISH = 2
"""How long to wait for the answers to pending requests after standard input ends."""
_INVALID_REQUEST = -32600
_ID = re.compile(rb'"id"\s*:\s*(\d{1,18}|"[\w.:-]{1,100}")')


class Wire:
    """Stands in for both of the SDK's files, and counts the requests that are still unanswered."""

    def __init__(self, output: TextIO) -> None:
        self._output = output
        self._unanswered: set[str] = set()

    async def __aiter__(self) -> AsyncIterator[str]:
        while line := await _read_line():
            if len(line) > MAX_REQUEST_BYTES:
                await self._refuse(line, f"The request is over {MAX_REQUEST_BYTES // 10**6} MB. Split it.")
                continue
            try:
                text = line.decode("utf-8-sig")
            except UnicodeDecodeError:
                await self._refuse(
                    line, "The request is not valid UTF-8, so nothing was done. Send it as UTF-8."
                )
                continue
            if request_id := _id_of(line, "method"):
                self._unanswered.add(request_id)
            yield text
        with anyio.move_on_after(SECONDS_TO_FINISH):
            while self._unanswered:
                await anyio.sleep(0.01)

    async def write(self, text: str) -> None:
        await anyio.to_thread.run_sync(self._send, text)
        self._unanswered.discard(_id_of(text, "result", "error"))

    async def flush(self) -> None:
        """Do nothing, because `write` has already flushed."""

    def _send(self, text: str) -> None:
        self._output.write(text)
        self._output.flush()

    async def _refuse(self, start: bytes, message: str) -> None:
        end = start
        while not end.endswith(b"\n") and (more := await _read_line()):
            end = more
        # Clients write the id before the arguments or after them.
        found = _ID.search(start[:200]) or _ID.search(end[-200:])
        error = {"code": _INVALID_REQUEST, "message": message}
        await self.write(
            json.dumps({"jsonrpc": "2.0", "id": found and json.loads(found[1]), "error": error}) + "\n"
        )


async def _read_line() -> bytes:
    return await anyio.to_thread.run_sync(
        sys.stdin.buffer.readline, MAX_REQUEST_BYTES + 1, abandon_on_cancel=True
    )


def _id_of(line: str | bytes, *with_one_of: str) -> str:
    try:
        message = json.loads(line)
        return repr(message["id"]) if any(key in message for key in with_one_of) else ""
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
