"""A record of what install did to a file, so that uninstall can undo just that.

It holds none of the user's own settings.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from palace.memory.storage.locations import home
from palace.workspace.files.safe_io import write_atomically


class UndoRecord(msgspec.Struct, omit_defaults=True):
    added: dict[str, Any] = {}
    """Each addition's value, by its label."""
    found: set[str] = set()
    """The labels of additions that were there already."""
    containers: set[str] = set()
    """JSON objects and lists that were made to hold an addition."""
    blanks: dict[str, str] = {}
    """The white space of JSON objects and lists that were empty."""
    lead: str = ""
    """The line ends that were put before text appended to the file."""
    made_file: bool = False
    made_folders: int = 0
    """How many of the file's nearest parents were made for it."""


def load(file: Path) -> UndoRecord:
    try:
        return msgspec.json.decode(_place(file).read_bytes(), type=UndoRecord)
    except (OSError, msgspec.DecodeError):
        return UndoRecord()


def save(file: Path, undo: UndoRecord) -> None:
    if undo.added or undo.found:
        write_atomically(_place(file), msgspec.json.encode(undo))
    else:
        with suppress(OSError):
            _place(file).unlink()
            _place(file).parent.rmdir()


def _place(file: Path) -> Path:
    """Return the record's path. It is in the user's own folder, so that a repository can't forge one."""
    return home() / "installs" / f"{hashlib.sha256(os.fsencode(file)).hexdigest()[:24]}.json"
