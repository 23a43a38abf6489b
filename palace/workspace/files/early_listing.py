"""The files are listed on another core while Python is still loading the command that will ask for them."""

import marshal
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from palace.workspace.discovery import Checkout
from palace.workspace.files.git_names import names_early

if TYPE_CHECKING:
    from palace.workspace.listing import FileListing
    from palace.workspace.workspace import Workspace

_pipes: dict[Path, BinaryIO] = {}


@contextmanager
def listing_early(root: Path, checkout: Checkout) -> Iterator[None]:
    """Only at a process's start, before any thread makes forking unsafe. Without fork, only git starts."""
    reader, writer = os.pipe()
    child = -1
    if sys.platform == "linux":  # macOS's own libraries aren't safe in a fork
        with suppress(OSError):
            child = os.fork()
    if child == 0:
        os.close(reader)
        _list_and_leave(root, checkout, writer)
    os.close(writer)
    with open(reader, "rb") as pipe:
        if child < 0:
            with names_early(root):
                yield
            return
        _pipes[root] = pipe
        try:
            yield
        finally:
            _pipes.clear()
            with suppress(OSError):
                os.kill(child, signal.SIGTERM)
                os.waitpid(child, 0)


def take_early_listing(workspace: "Workspace") -> "tuple[FileListing, int] | None":
    """With the time that it began. Only the first to ask gets it."""
    from palace.workspace.files.reading import SkipReason
    from palace.workspace.listing import FileListing

    if (pipe := _pipes.pop(workspace.root, None)) is None:
        return None
    try:
        began, stamps, skipped = marshal.loads(pipe.read())
    except (EOFError, ValueError):  # the caller meets the same fault, and reports it
        return None
    return FileListing(stamps, {path: SkipReason(reason) for path, reason in skipped.items()}), began


def _list_and_leave(root: Path, checkout: Checkout, writer: int) -> None:
    try:
        began = time.time_ns()
        with names_early(root):
            from palace.workspace.listing import list_files
            from palace.workspace.workspace import Workspace

            workspace = Workspace(root, checkout)
            listing = list_files(workspace)
        # The parent would never hear of a warning, so it is left to list for itself.
        if not workspace.warnings:
            skipped = {path: reason.value for path, reason in listing.skipped.items()}
            with open(writer, "wb") as pipe:
                pipe.write(marshal.dumps((began, listing.stamps, skipped)))
    finally:
        os._exit(0)
