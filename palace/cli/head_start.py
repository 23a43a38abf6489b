"""Guessing from the arguments that a command will list the files, so that it can begin at once."""

from contextlib import AbstractContextManager, nullcontext, suppress

from palace.errors import PalaceError

_SWEEPING_COMMANDS = ("check", "explore", "scan", "status")


def head_start(arguments: list[str]) -> AbstractContextManager[object]:
    """Only a guess from unparsed arguments: a list of the wrong folder is never used."""
    # Whatever feeds standard input may create files before it ends, so `-` must list them afterwards.
    if not arguments or arguments[0] not in _SWEEPING_COMMANDS or "-" in arguments:
        return nullcontext()
    from palace.workspace.discovery import locate
    from palace.workspace.files.early_listing import listing_early

    root = arguments[arguments.index("--root") + 1] if "--root" in arguments[:-1] else None
    with suppress(PalaceError, OSError):  # the command meets the same fault, and reports it
        folder, checkout = locate(root)
        if checkout:
            return listing_early(folder, checkout)
    return nullcontext()
