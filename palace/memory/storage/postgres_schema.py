"""Memory's tables in PostgreSQL, all in the schema `palace`, and bringing an older format up to date."""

from typing import Any

import psycopg

from palace.errors import PalaceError
from palace.memory.storage.sqlite_schema import TEAM_TABLES

# One list of statements per format. A released one is never edited: add the next, and a fixture for it.
MIGRATIONS = [
    [
        """CREATE TABLE records (seq BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, live INT NOT NULL,
        id TEXT NOT NULL, space TEXT NOT NULL, path TEXT NOT NULL, name TEXT, kind TEXT NOT NULL,
        body TEXT NOT NULL, meta TEXT NOT NULL, status TEXT NOT NULL, scope TEXT NOT NULL,
        confidence DOUBLE PRECISION NOT NULL, valid_from TEXT, valid_to TEXT, author TEXT NOT NULL,
        created_at TEXT NOT NULL, updated_at TEXT NOT NULL, used_at TEXT NOT NULL, version BIGINT NOT NULL,
        UNIQUE (id, space))""",
        "CREATE UNIQUE INDEX records_by_name ON records (space, path, name) WHERE name IS NOT NULL",
        "CREATE INDEX records_by_path ON records (space, path)",
        "CREATE INDEX records_by_kind ON records (space, kind, updated_at)",
        "CREATE INDEX records_by_scope ON records (space, scope, live, confidence)",
        """CREATE TABLE links (seq BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, space TEXT NOT NULL,
        source TEXT NOT NULL, relation TEXT NOT NULL, target TEXT NOT NULL, symbol TEXT NOT NULL,
        hash TEXT NOT NULL, detail TEXT NOT NULL, clues TEXT NOT NULL,
        UNIQUE (source, relation, target, symbol, space))""",
        "CREATE INDEX links_by_target ON links (target)",
        "CREATE INDEX links_by_space ON links (space, relation, seq)",
        """CREATE TABLE clues (clue BIGINT NOT NULL, target TEXT NOT NULL, symbol TEXT NOT NULL,
        PRIMARY KEY (clue, target, symbol))""",
        """CREATE TABLE revisions (id TEXT NOT NULL, space TEXT NOT NULL, version BIGINT NOT NULL,
        record TEXT NOT NULL, PRIMARY KEY (id, space, version))""",
        """CREATE TABLE changes (seq BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY, space TEXT NOT NULL,
        id TEXT NOT NULL, path TEXT NOT NULL, action TEXT NOT NULL, actor TEXT NOT NULL, at TEXT NOT NULL)""",
        "CREATE INDEX changes_by_space ON changes (space, seq)",
        # Not a tsvector: terms are stemmed already, and a long transcript would be too large for one.
        """CREATE TABLE search (rowid BIGINT PRIMARY KEY, terms TEXT NOT NULL,
        words TEXT[] GENERATED ALWAYS AS (string_to_array(terms, ' ')) STORED)""",
        "CREATE INDEX search_by_word ON search USING gin (words) WITH (fastupdate = off)",
        *TEAM_TABLES,
    ],
]


def migrate(connection: psycopg.Connection[Any], name: str) -> None:
    if _format_of(connection, name) == len(MIGRATIONS):
        return
    with connection.transaction():
        connection.execute("SELECT pg_advisory_xact_lock(hashtextextended('palace format', 0))")
        if not _one(connection, "SELECT count(*) FROM pg_namespace WHERE nspname = 'palace'"):
            connection.execute("CREATE SCHEMA palace")
        connection.execute("CREATE TABLE IF NOT EXISTS palace.formats (version INT PRIMARY KEY)")
        # Read again: another process may have done it while we waited.
        for version in range(_format_of(connection, name), len(MIGRATIONS)):
            for statement in MIGRATIONS[version]:
                # Paths and times must sort by their bytes, whatever the database's language.
                connection.execute(statement.replace(" TEXT NOT NULL", ' TEXT COLLATE "C" NOT NULL'))
            connection.execute("INSERT INTO palace.formats VALUES (%s)", [version + 1])


def _format_of(connection: psycopg.Connection[Any], name: str) -> int:
    exists = "SELECT count(*) FROM pg_tables WHERE schemaname = 'palace' AND tablename = 'formats'"
    version = _one(connection, exists) and _one(
        connection, "SELECT coalesce(max(version), 0) FROM palace.formats"
    )
    if version > len(MIGRATIONS):
        raise PalaceError(
            f"{name} is in memory format {version}, and this Palace knows up to {len(MIGRATIONS)}. "
            "It was left untouched. Upgrade Palace."
        )
    return version


def _one(connection: psycopg.Connection[Any], sql: str) -> int:
    return int(connection.execute(sql).fetchall()[0][0])
