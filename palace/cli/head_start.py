"""Guessing from the arguments that a command will list the files, so that the work can start at once.

A process that watches the project is asked. If there is none, git is started.
"""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress

from palace.errors import PalaceError
from palace.index.watch.channel import Question, ask, asked_early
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
            if arguments[0] == "scan":
                from palace.index.scan.launch import start_ahead

                start_ahead(folder)
            if not {"--full", "--strict"}.intersection(arguments) and (question := ask(folder)):
                return _holding(question)
            if checkout:
                wait_for_names = start_git_names(folder)
                from palace.cli.early_listing import listing_in_child

                return listing_in_child(folder, checkout, wait_for_names())
    return nullcontext()


@contextmanager
def _holding(question: Question) -> Iterator[None]:
    token = asked_early.set([question])
    try:
        with closing(question.connection):
            yield
    finally:
        asked_early.reset(token)
