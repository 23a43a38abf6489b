"""Carries a scan's progress from the thread that works to the client that waits."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any

# A scan of fewer files is over before a notification could be of use.
_FILES_WORTH_REPORTING = 100
_SECONDS_BETWEEN_REPORTS = 0.25


class ProgressReporter:
    def __init__(self, send: Callable[[float, float | None, str], Coroutine[Any, Any, None]]) -> None:
        self._send = send
        self._loop = asyncio.get_running_loop()
        self._reported = -1.0
        self._next_time = 0.0

    def tell(self, message: str) -> None:
        """Say why there is no progress."""
        if not self._loop.is_closed():
            self._reported = max(self._reported, 0) + 0.001
            asyncio.run_coroutine_threadsafe(self._send(self._reported, None, message), self._loop)

    def __call__(self, done: int, total: int) -> None:
        # The protocol wants progress that only ever rises.
        if total < _FILES_WORTH_REPORTING or done <= self._reported or self._loop.is_closed():
            return
        if done == total or time.monotonic() >= self._next_time:
            self._reported, self._next_time = done, time.monotonic() + _SECONDS_BETWEEN_REPORTS
            asyncio.run_coroutine_threadsafe(self._send(done, total, "Scanning"), self._loop)
