"""Listing the project's files in a forked process while Python is still loading the command that needs them.

This only saves time. To remove it, delete this module, `head_start.py`, and `prefetch` in `listing.py`.
"""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NoReturn

from palace.workspace.discovery import Checkout
from palace.workspace.listing import FileListing, list_files, prefetch
from palace.workspace.workspace import Workspace


@contextmanager
def listing_in_child(root: Path, checkout: Checkout, names: list[str]) -> Iterator[None]:
    """Call this before any thread makes forking unsafe. `names` are git's names for the root's files."""
    reader, writer = os.pipe()
    child = -1
    with suppress(OSError):  # without a child the pipe is empty, and the command lists for itself
        child = os.fork()
    if child == 0:
        os.close(reader)
        _send_listing(Workspace(root, checkout), names, writer)
    os.close(writer)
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


def _send_listing(workspace: Workspace, names: list[str], writer: int) -> NoReturn:
    try:
        listing = list_files(workspace, names)
        # The parent would never hear of a warning, so in that case it is left to list for itself.
        if not workspace.warnings:
            with open(writer, "wb") as pipe:
                pipe.write(listing.to_bytes())
    finally:
        os._exit(0)


def _receive_listing(pipe: BinaryIO, listed_root: Path, root: Path) -> FileListing | None:
    """Return the forked child's listing if it is of `root`. A second call, or a failed child, gives None."""
    return FileListing.from_bytes(pipe.read()) if root == listed_root else None
