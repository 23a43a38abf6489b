"""Listing the project's files in a forked process while Python is still loading the command that needs them.

This only saves time. To remove it, delete this module, its call in `main`, and `prefetch` in `listing.py`.
"""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NoReturn

from palace.errors import PalaceError
from palace.workspace.discovery import Checkout, locate
from palace.workspace.git.command import start_git_names

_LISTING_COMMANDS = ("check", "explore", "scan", "status")


def head_start(arguments: list[str]) -> AbstractContextManager[object]:
    """Start listing if the unparsed arguments suggest it. Call this before any thread makes forking unsafe.

    A wrong guess is harmless, because a listing of another folder is never used.
    """
    # Whatever feeds standard input may create files before it ends, so `-` must list them afterwards.
    will_list = arguments and arguments[0] in _LISTING_COMMANDS and "-" not in arguments
    if will_list and sys.platform == "linux":  # macOS's own libraries aren't safe in a fork
        root = arguments[arguments.index("--root") + 1] if "--root" in arguments[:-1] else None
        with suppress(PalaceError, OSError):  # the command meets the same fault, and reports it
            folder, checkout = locate(root)
            if checkout:
                return _listing_in_child(folder, checkout)
    return nullcontext()


@contextmanager
def _listing_in_child(root: Path, checkout: Checkout) -> Iterator[None]:
    reader, writer = os.pipe()
    child = -1
    with suppress(OSError):  # without a child the pipe is empty, and the command lists for itself
        child = os.fork()
    if child == 0:
        os.close(reader)
        _send_listing(root, checkout, writer)
    os.close(writer)
    from palace.workspace.listing import prefetch

    with open(reader, "rb") as pipe:
        token = prefetch.set(partial(_receive_listing, pipe, root))
        try:
            yield
        finally:
            prefetch.reset(token)
            if child > 0:
                with suppress(OSError):
                    os.kill(child, signal.SIGTERM)
                    os.waitpid(child, 0)


def _send_listing(root: Path, checkout: Checkout, writer: int) -> NoReturn:
    try:
        names = start_git_names(root)
        from palace.workspace.listing import list_files
        from palace.workspace.workspace import Workspace

        workspace = Workspace(root, checkout)
        listing = list_files(workspace, names)
        # The parent would never hear of a warning, so in that case it is left to list for itself.
        if not workspace.warnings:
            with open(writer, "wb") as pipe:
                pipe.write(listing.to_bytes())
    finally:
        os._exit(0)


def _receive_listing(pipe: BinaryIO, listed_root: Path, root: Path) -> bytes:
    """Return the child's listing, once. After that the pipe is empty, as it is if the child failed."""
    return pipe.read() if root == listed_root else b""
