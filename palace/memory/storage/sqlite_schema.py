"""Memory's SQLite file: opening it safely, and bringing an older format up to date."""

import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path

from palace.errors import PalaceError
from palace.workspace.files.safe_io import refuse_planted
from palace.workspace.sqlite_locks import SharedConnection

BUSY_SECONDS = 60

TEAM_TABLES = [
    "CREATE TABLE principals (name TEXT NOT NULL PRIMARY KEY, kind TEXT NOT NULL)",
    "CREATE TABLE tokens (hash TEXT NOT NULL PRIMARY KEY, name TEXT NOT NULL, created_at TEXT NOT NULL)",
    "CREATE TABLE members (name TEXT NOT NULL, party TEXT NOT NULL, PRIMARY KEY (name, party))",
    """CREATE TABLE grants (name TEXT NOT NULL, space TEXT NOT NULL, path TEXT NOT NULL, level TEXT NOT NULL,
    PRIMARY KEY (name, space, path))""",
]
"""The tables for teams. They are part of format 1, in both SQLite and PostgreSQL."""

# One list of statements per format. A released one is never edited: add the next, and a fixture for it.
MIGRATIONS = [
    [
        """CREATE TABLE records (seq INTEGER PRIMARY KEY, live INT NOT NULL, id TEXT NOT NULL,
        space TEXT NOT NULL, path TEXT NOT NULL, name TEXT, kind TEXT NOT NULL, body TEXT NOT NULL,
        meta TEXT NOT NULL, status TEXT NOT NULL, scope TEXT NOT NULL, confidence REAL NOT NULL,
        valid_from TEXT, valid_to TEXT, author TEXT NOT NULL, created_at TEXT NOT NULL,
        updated_at TEXT NOT NULL, used_at TEXT NOT NULL, version INT NOT NULL, UNIQUE (id, space))""",
        "CREATE UNIQUE INDEX records_by_name ON records (path, name, space) WHERE name IS NOT NULL",
        "CREATE INDEX records_by_path ON records (path)",
        "CREATE INDEX records_by_kind ON records (kind, updated_at)",
        "CREATE INDEX records_by_scope ON records (scope, live, confidence)",
        "CREATE INDEX records_counted_by_scope ON records (scope, live, kind, space)",
        """CREATE TABLE links (seq INTEGER PRIMARY KEY, space TEXT NOT NULL, source TEXT NOT NULL,
        relation TEXT NOT NULL, target TEXT NOT NULL, symbol TEXT NOT NULL, hash TEXT NOT NULL,
        detail TEXT NOT NULL, clues TEXT NOT NULL, UNIQUE (source, relation, target, symbol, space))""",
        "CREATE INDEX links_by_target ON links (target)",
        "CREATE INDEX links_pending ON links (relation) WHERE hash = ''",
        """CREATE TABLE clues (clue INT NOT NULL, target TEXT NOT NULL, symbol TEXT NOT NULL,
        PRIMARY KEY (clue, target, symbol)) WITHOUT ROWID""",
        """CREATE TABLE revisions (id TEXT NOT NULL, space TEXT NOT NULL, version INT NOT NULL,
        record TEXT NOT NULL, PRIMARY KEY (id, space, version))""",
        """CREATE TABLE changes (seq INTEGER PRIMARY KEY, space TEXT NOT NULL, id TEXT NOT NULL,
        path TEXT NOT NULL, action TEXT NOT NULL, actor TEXT NOT NULL, at TEXT NOT NULL)""",
        "CREATE INDEX changes_by_space ON changes (space, seq)",
        # Terms are stemmed before they get here, so the tokenizer only has to split at spaces.
        "CREATE VIRTUAL TABLE search USING fts5 (terms, tokenize = 'ascii', detail = 'none', columnsize = 0)",
        *TEAM_TABLES,
    ],
]


class NewerFormatError(PalaceError):
    """The file was written by a later release."""


def is_frozen(file: Path) -> bool:
    """Whether the file must be opened as immutable, because its folder is read-only and it has no log."""
    return not os.access(file.parent, os.W_OK) and file.exists() and not os.path.exists(f"{file}-wal")


def connect(file: Path | None) -> SharedConnection:
    """Open and migrate a memory file. With no file, open an empty database in RAM."""
    if file:
        refuse_planted(file)
    frozen = f"{file.as_uri()}?mode=ro&immutable=1" if file and is_frozen(file) else ""
    connection = SharedConnection(
        frozen or file or ":memory:", f"the memory in {file}", BUSY_SECONDS, uri=bool(frozen)
    )
    try:
        connection.execute("PRAGMA trusted_schema = OFF")
        # A write is on the disk before it is acknowledged.
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA fullfsync = ON")
        if _format_of(connection, file) < len(MIGRATIONS):
            _migrate(connection, file)
    except BaseException:
        connection.close()
        raise
    return connection


def copy(source: Path, destination: Path) -> None:
    """Make a consistent copy of a database. The copy appears whole or not at all."""
    partial = destination.with_name(f"{destination.name}.{time.time_ns()}.partial")
    with (
        closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as old,
        closing(sqlite3.connect(partial)) as new,
    ):
        old.backup(new)
    partial.replace(destination)


def _format_of(connection: sqlite3.Connection, file: Path | None) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise NewerFormatError(
            f"{file} is in memory format {version}, and this Palace knows up to {len(MIGRATIONS)}. "
            "It was left untouched. Upgrade Palace."
        )
    return version


def _migrate(connection: SharedConnection, file: Path | None) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("BEGIN IMMEDIATE")
    with connection.at_work(), connection:
        version = _format_of(connection, file)  # another process may have done it while we waited
        if file and 0 < version < len(MIGRATIONS):
            copy(file, file.with_name(f"{file.name}.format-{version}.backup"))
        for statements in MIGRATIONS[version:]:
            for statement in statements:
                connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
