"""A store's vectors in pgvector. The tables are made on first use, since the extension is optional."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from palace.errors import PalaceError
from palace.memory.storage.link_store import NO_LIMIT
from palace.memory.storage.sql import Database, UnreachableError
from palace.semantic.model import SemanticUnavailableError

_SET_UP = (
    "CREATE EXTENSION IF NOT EXISTS vector SCHEMA public",
    "CREATE TABLE IF NOT EXISTS shelves (shelf TEXT PRIMARY KEY, reached TEXT NOT NULL)",
    """CREATE TABLE IF NOT EXISTS vectors (shelf TEXT NOT NULL, id TEXT NOT NULL, digest TEXT NOT NULL,
    embedding vector NOT NULL, PRIMARY KEY (shelf, id))""",
)


class PostgresVectors:
    """One store's vectors. They have no approximate index, so a search never misses a near one."""

    def __init__(self, database: Database, name: str) -> None:
        self._database, self._name = database, name

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Create the tables if needed. No lock is taken, because each write saves its cursor in one
        transaction.
        """
        if not self._database.rows("SELECT to_regclass('palace.vectors')")[0][0]:
            try:
                with self._database.transaction(key="format"):
                    for statement in _SET_UP:
                        self._database.rows(statement)
            except UnreachableError:
                raise
            except PalaceError as error:
                raise SemanticUnavailableError(
                    "the database has no pgvector. Run CREATE EXTENSION vector in it"
                ) from error
        yield

    def cursor(self) -> str:
        rows = self._database.rows("SELECT reached FROM shelves WHERE shelf = ?", [self._name])
        return rows[0][0] if rows else ""

    def digests(self) -> dict[str, str]:
        return dict(self._database.rows("SELECT id, digest FROM vectors WHERE shelf = ?", [self._name]))

    def write(
        self, rows: Sequence[tuple[str, str, Iterable[float]]], removed: Collection[str], cursor: str
    ) -> None:
        run, ids = self._database.rows, [row[0] for row in rows]
        with self._database.transaction(key=self._name):
            run("DELETE FROM vectors WHERE shelf = ? AND id = ANY(?)", [self._name, [*removed, *ids]])
            run(
                "INSERT INTO vectors SELECT ?, * FROM unnest(?::text[], ?::text[], ?::text[]::vector[])",
                [self._name, ids, [row[1] for row in rows], [_literal(row[2]) for row in rows]],
            )
            sql = "INSERT INTO shelves VALUES (?, ?) ON CONFLICT (shelf) DO UPDATE SET reached = ?"
            run(sql, [self._name, cursor, cursor])

    def closest(self, vector: Iterable[float], count: int) -> dict[str, float]:
        sql = (
            "SELECT id, 1 - (embedding <=> ?::vector) FROM vectors WHERE shelf = ? ORDER BY 2 DESC, 1 LIMIT ?"
        )
        return dict(self._database.rows(sql, [_literal(vector), self._name, min(count, NO_LIMIT)]))

    def clear(self) -> None:
        with self._database.transaction(key=self._name):
            for table in ("vectors", "shelves"):
                self._database.rows(f"DELETE FROM {table} WHERE shelf = ?", [self._name])


def erase_vectors(database: Database, store_key: str, record_id: str) -> None:
    """Delete a record's vectors, whichever models made them."""
    if database.rows("SELECT to_regclass('palace.vectors')")[0][0]:
        with database.transaction(key=store_key):
            sql = "DELETE FROM vectors WHERE id = ? AND starts_with(shelf, ?)"
            database.rows(sql, [record_id, f"{store_key} "])


def _literal(vector: Iterable[float]) -> str:
    return f"[{','.join(f'{value:.7g}' for value in vector)}]"
