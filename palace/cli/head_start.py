"""Guessing from the arguments that a command will list the files, so that git can start at once."""

import sys
from contextlib import AbstractContextManager, nullcontext, suppress

from palace.errors import PalaceError
from palace.workspace.discovery import locate
from palace.workspace.git.command import start_git_names

_LISTING_COMMANDS = ("check", "explore", "scan", "status")


def head_start(arguments: list[str]) -> AbstractContextManager[object]:
    """A wrong guess is harmless, because a listing of another folder is never used."""
    # Whatever feeds standard input may create files before it ends, so `-` must list them afterwards.
    will_list = arguments and arguments[0] in _LISTING_COMMANDS and "-" not in arguments
    if will_list and sys.platform == "linux":  # macOS's own libraries aren't safe in a fork
        root = arguments[arguments.index("--root") + 1] if "--root" in arguments[:-1] else None
        with suppress(PalaceError, OSError):  # the command meets the same fault, and reports it
            folder, checkout = locate(root)
            if checkout:
                wait_for_names = start_git_names(folder)
                from palace.cli.early_listing import listing_in_child

                return listing_in_child(folder, checkout, wait_for_names())
    return nullcontext()
