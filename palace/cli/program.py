"""Runs the command that was typed, and turns its result or error into an exit code."""

import os
import sys

import typer

from palace.cli import streams
from palace.cli.table import select
from palace.errors import PalaceError, StaleIndexError
from palace_outputs.document import Document

FINE, FAILED, UNUSABLE = 0, 1, 2


def run_program() -> int:
    streams.use_utf8()
    try:
        return _run_command(sys.argv[1:])
    except typer.Exit as early:
        return early.exit_code
    except BrokenPipeError:
        streams.discard_output()
        return FINE
    except StaleIndexError as error:
        streams.complain("error", str(error))
        return FAILED
    except (PalaceError, OSError) as error:
        streams.complain("error", str(error))
        return UNUSABLE
    except Exception as error:
        # Python's own exit code for a crash is 1, which a script would read as "stale".
        if os.environ.get("PALACE_DEBUG"):
            raise
        streams.complain("error", f"{error!r}\nThis is a bug in Palace. PALACE_DEBUG=1 shows where it is.")
        return UNUSABLE


def _run_command(arguments: list[str]) -> int:
    title, command, rest = select(arguments)
    try:
        with command.make_context(title, rest) as context:
            result = command.invoke(context)
    except typer.TyperException as error:
        streams.complain("error", f"{error.format_message()}\nSee `{title} --help`.")
        return UNUSABLE
    return FAILED if isinstance(result, Document) and result.failed() else FINE
