"""Limits the CPU time spent parsing in the main process. A scan's workers are killed instead.

Only the parsing thread's own time counts, so a pause or a busy machine is never blamed on a file.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SECONDS = 20.0
deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class ParseTimeoutError(Exception):
    def __str__(self) -> str:
        return f"parsing it took over {SECONDS:g} s"


@contextmanager
def time_limit() -> Iterator[None]:
    before = deadline.set(time.thread_time() + SECONDS)
    try:
        yield
    finally:
        deadline.reset(before)


def is_overdue(*_: object) -> bool:
    return (until := deadline.get()) is not None and time.thread_time() > until
