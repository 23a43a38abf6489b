"""SQLite believes the files beside a database, and a repository may have planted them."""

import os
from contextlib import suppress
from pathlib import Path

from palace.workspace.errors import PalaceError
from palace.workspace.files import is_link, open_inside

_JOURNAL_MARK = bytes.fromhex("d9d505f920a163d7")


def files_of(database: Path) -> list[Path]:
    return [Path(f"{database}{ending}") for ending in ("", "-wal", "-shm", "-journal")]


def refuse_planted(database: Path) -> None:
    for file in filter(is_link, files_of(database)):
        raise PalaceError(f"{file} is a symbolic link, which Palace won't follow. Put the file itself there.")
    if _names_another_file(journal := Path(f"{database}-journal")):
        raise PalaceError(f"{journal} was not written by Palace, and isn't safe to open. Delete it.")


def _names_another_file(journal: Path) -> bool:
    """A journal that ends in the mark names a super-journal, anywhere on disk, which SQLite would delete."""
    with suppress(OSError), open_inside(journal.parent, journal.name) as file:
        file.seek(-len(_JOURNAL_MARK), os.SEEK_END)
        return file.read() == _JOURNAL_MARK
    return False
