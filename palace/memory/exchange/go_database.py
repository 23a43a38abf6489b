"""The rows of a Go Mind Palace memory.db, read without changing the file or its folder."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from palace.errors import PalaceError
from palace.workspace.secrets.masking import mask_secrets

SQLITE_MARK = b"SQLite format 3\0"
TABLES = (
    *("learnings", "decisions", "ideas", "postmortems", "conversations", "sessions", "activities"),
    *("record_tags", "links", "file_learnings", "decision_learnings"),
)
# These hold what people wrote, but have no counterpart here.
UNREAD_TABLES = ("proposals", "patterns")

Row = dict[str, Any]


def read_tables(file: Path) -> dict[str, list[Row]]:
    """Read every table, with empty values left out and secrets masked. A missing table reads as empty."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            # Even a read-only connection leaves files beside a database that has a write-ahead log.
            copy = shutil.copyfile(file, Path(scratch, "memory.db"))
            if (log := Path(f"{file}-wal")).is_file():
                shutil.copyfile(log, f"{copy}-wal")
            with closing(sqlite3.connect(f"{copy.as_uri()}?mode=ro", uri=True)) as connection:
                return _tables(connection)
    except (OSError, sqlite3.Error) as error:
        raise PalaceError(f"it can't be read as a database ({error}). Give an undamaged copy.") from error


def _tables(connection: sqlite3.Connection) -> dict[str, list[Row]]:
    connection.execute("PRAGMA trusted_schema = OFF")
    connection.row_factory = sqlite3.Row
    connection.text_factory = lambda data: mask_secrets(data.decode(errors="replace"))
    present = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
    if not {"learnings", "sessions"} <= present:
        raise PalaceError(
            "it is not a Go Mind Palace memory.db. To move this Palace's memory, use `palace export`."
        )
    return {
        table: [
            {column: value for column, value in dict(row).items() if value not in (None, "")}
            for row in (
                connection.execute(f"SELECT * FROM {table} ORDER BY rowid") if table in present else ()
            )
        ]
        for table in (*TABLES, *UNREAD_TABLES)
    }
