"""The socket on which a process that watches a project can be reached by the user's commands.

It is an abstract Unix socket, which only Linux has. That is no file, so a repository can't bring one, and it
goes when its process does. Anyone may take any name, so each side asks the kernel who the other is.

Commands load this before anything else. `_socket` loads in a fraction of the time that `socket` takes.
"""

import _socket
import os
import sys
import time
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from palace.version import __version__

IS_AVAILABLE = sys.platform == "linux"


class Question(NamedTuple):
    """A new connection. Connecting is the whole question, and the reply is about the files after that."""

    root: Path
    connection: _socket.socket
    asked_ns: int


asked_early: ContextVar[list[Question]] = ContextVar("asked_early")
"""Holds a question that was put while the command was loading, until it is used."""


def address(root: Path) -> str:
    status = os.stat(root)
    return f"\0palace/{__version__}/{os.geteuid()}/{status.st_dev}/{status.st_ino}"


def is_same_user(connection: _socket.socket) -> bool:
    pid_uid_gid = connection.getsockopt(_socket.SOL_SOCKET, _socket.SO_PEERCRED, 12)
    return int.from_bytes(pid_uid_gid[4:8], sys.byteorder) == os.geteuid()


def ask(root: Path) -> Question | None:
    """Connect to the user's process that watches `root`, if there is one. This never waits."""
    if (early := asked_early.get(None)) and early[0].root == root:
        return early.pop()
    if not IS_AVAILABLE:
        return None
    connection, now = None, time.time_ns()
    with suppress(OSError):
        connection = _socket.socket(_socket.AF_UNIX)
        connection.setblocking(False)
        connection.connect(address(root))
        if is_same_user(connection):
            return Question(root, connection, now)
    if connection:
        connection.close()
    return None
