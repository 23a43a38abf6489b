"""Waiting for a lock that another process holds: who is told about it, and for how long it may last."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

NOTICE_SECONDS = 2.0
"""How long a wait lasts before the user is told of it."""

Progress = Callable[[int, int], None]
"""Is told how many files a scan has done, and how many there are."""


class Patience(NamedTuple):
    """How the current caller waits for any lock."""

    seconds: float = float("inf")
    """The longest wait, if that is less than the lock's own limit."""
    tell: Callable[[str], None] = lambda _: None
    is_cancelled: Callable[[], bool] = lambda: False
    scan_deadline: float | None = None
    """When, by `time.monotonic`, to stop waiting for a scan and leave it running."""


_DEFAULT = Patience()
patience: ContextVar[Patience] = ContextVar("patience", default=_DEFAULT)


@contextmanager
def waiting(how: Patience) -> Iterator[None]:
    before = patience.set(how)
    try:
        yield
    finally:
        patience.reset(before)


@contextmanager
def announced(what: str) -> Iterator[None]:
    """Wrap a wait for `what`, so that the user is told if it takes long."""
    message = f"Waiting for another process, which has locked {what}."
    timer = threading.Timer(NOTICE_SECONDS, patience.get().tell, [message])
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
