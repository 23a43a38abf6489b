"""Connections to a team's PostgreSQL, with its failures put into plain words.

The pool is our own because psycopg's reconnects in the background: while the server is away, callers wait
out a timeout and never learn why. Here each finds out at once, and the first call after a restart works.
"""

import math
import threading
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from palace.errors import PalaceError
from palace.memory.storage import postgres_schema
from palace.memory.storage.sql import (
    NAME_TAKEN,
    NOT_UNICODE,
    Condition,
    SqlDialect,
    UnreachableError,
    json_text,
)
from palace.workspace.waiting import announced, patience

Connection = psycopg.Connection[Any]

MAX_CONNECTIONS = 16
RETRY_SECONDS = 1.0
"""After a failure to connect, calls fail at once for this long, so that one answer waits only once."""
_DEFAULTS = {
    "connect_timeout": 4,
    "tcp_user_timeout": 15_000,
    "keepalives_idle": 10,
    "application_name": "palace",
}
_BAD_URL = (
    "PALACE_MEMORY_URL can't be read. Write postgresql://USER@HOST/DATABASE, "
    "with the password in ~/.pgpass or percent-encoded."
)
# These are set in each transaction, because a pooler such as PgBouncer may give the next one another session.
# A laptop that sleeps in a transaction must not hold the team's lock, and a commit must be on the disk.
_SETTINGS = """
SET LOCAL search_path = palace, public; SET LOCAL jit = off;
SET LOCAL lock_timeout = '60s'; SET LOCAL idle_in_transaction_session_timeout = '30s';
SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'
"""


class PostgresDialect(SqlDialect):
    among = "= ANY(?)"
    unindexed = ""
    join_in_order = "JOIN"

    def listed(self, values: Collection[object]) -> object:
        return list(values)

    def meta_is(self, key: str, value: object) -> Condition:
        return "(r.meta::jsonb -> ?::text) = ?::jsonb", [key, json_text(value)]

    def holds_all(self, terms: Sequence[str]) -> Condition:
        return "search.words @> ?::text[]", [list(terms)]


class PostgresDatabase:
    dialect: SqlDialect = PostgresDialect()

    def __init__(self, url: str) -> None:
        try:
            self._options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url, client_encoding="utf8")
        except psycopg.Error:
            # Its message would repeat the password.
            raise PalaceError(_BAD_URL) from None
        host, port, name = (self._options.get(key) for key in ("host", "port", "dbname"))
        # A bare @ or / in a password puts the rest of it in these, which messages repeat.
        if "@" in f"{host}{name}" or str(port or "").strip("0123456789,"):
            raise PalaceError(_BAD_URL)
        self.name = f"postgresql://{host or ''}{f':{port}' if port else ''}/{name or ''}"
        self._idle: list[Connection] = []
        self._slots = threading.Semaphore(MAX_CONNECTIONS)
        self._thread = threading.local()
        self._failure = 0.0, ""

    def rows(self, sql: str, arguments: Sequence[object] = ()) -> list[Any]:
        """Run a statement. Outside a transaction it must only read, because it is rolled back."""
        sql = sql.replace("?", "%s")
        with self._explained():
            if connection := getattr(self._thread, "connection", None):
                return _fetched(connection.execute(sql, arguments))
            with self._begun("BEGIN") as connection:
                return _fetched(connection.execute(sql, arguments))

    @contextmanager
    def transaction(self, *, write: bool = True, key: str = "") -> Iterator[None]:
        with self._explained():
            if getattr(self._thread, "connection", None):
                self._take_turn(write, key)
                yield
                return
            with self._begun("BEGIN" if write else "BEGIN ISOLATION LEVEL REPEATABLE READ") as connection:
                self._thread.connection, self._thread.keys = connection, set()
                try:
                    self._take_turn(write, key)
                    yield
                    self._commit(connection)
                finally:
                    self._thread.connection = None

    @contextmanager
    def impatient(self) -> Iterator[None]:
        with self.transaction(write=False):
            self.rows("SET LOCAL lock_timeout = '200ms'")
            yield

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _take_turn(self, write: bool, key: str) -> None:
        if write and key not in self._thread.keys:
            if (seconds := patience.get().seconds) != math.inf:
                self.rows(f"SET LOCAL lock_timeout = {round(seconds * 1000)}")
            with announced(f"the memory in {self.name}"):
                self.rows("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", [f"palace {key}"])
            self._thread.keys.add(key)

    def _commit(self, connection: Connection) -> None:
        # COMMIT after a failed statement would roll back, and report success.
        if connection.info.transaction_status != TransactionStatus.INTRANS:
            raise PalaceError(f"A write to {self.name} failed. Nothing was changed; try again.")
        try:
            connection.execute("COMMIT")
        except psycopg.OperationalError as error:
            raise UnreachableError(
                f"The connection to {self.name} was lost while committing. "
                "The write may or may not have been kept: look before you repeat it."
            ) from error

    @contextmanager
    def _begun(self, begin: str) -> Iterator[Connection]:
        """Borrow a connection and begin a transaction on it, trying another if an idle one has died."""
        with self._slots:
            while True:
                connection, was_idle = self._connection()
                try:
                    connection.execute(f"{begin}; {_SETTINGS}")
                    break
                except psycopg.Error:
                    is_dead = connection.closed
                    self._give_back(connection)
                    if not (was_idle and is_dead):
                        raise
            try:
                yield connection
            finally:
                self._give_back(connection)

    def _give_back(self, connection: Connection) -> None:
        with suppress(psycopg.Error):
            connection.rollback()
        if connection.info.transaction_status == TransactionStatus.IDLE:
            self._idle.append(connection)
        else:
            connection.close()

    def _connection(self) -> tuple[Connection, bool]:
        with suppress(IndexError):
            return self._idle.pop(), True
        retry_at, reason = self._failure
        if time.monotonic() < retry_at:
            raise psycopg.OperationalError(reason)
        try:
            connection = psycopg.connect(autocommit=True, prepare_threshold=None, **self._options)
        except psycopg.OperationalError as error:
            self._failure = time.monotonic() + RETRY_SECONDS, str(error)
            raise
        try:
            with connection.transaction():
                connection.execute(_SETTINGS)
                postgres_schema.migrate(connection, self.name)
        except BaseException:
            connection.close()
            raise
        return connection, False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except psycopg.errors.UniqueViolation as error:
            raise PalaceError(NAME_TAKEN) from error
        except UnicodeEncodeError as error:
            raise PalaceError(NOT_UNICODE) from error
        except psycopg.errors.ProgramLimitExceeded as error:
            raise PalaceError(
                "A name or a path is too long for PostgreSQL to index. "
                "Nothing was changed: keep it under 2,000 bytes."
            ) from error
        except psycopg.Error as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            if isinstance(error, psycopg.errors.UntranslatableCharacter) or "NUL (0x00)" in cause:
                raise PalaceError(
                    "The text holds a NUL character, which PostgreSQL can't. Nothing was changed: remove it."
                ) from error
            # Class 08 is the connection, and 57 a shutdown.
            if isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08")[:2] in ("08", "57"):
                raise UnreachableError(
                    f"Can't reach the memory in {self.name}: {cause}. Nothing was changed. "
                    "Check the server and PALACE_MEMORY_URL."
                ) from error
            raise PalaceError(
                f"Can't use the memory in {self.name}: {cause}. Nothing was changed. "
                "Try again, and if it persists tell whoever runs the database."
            ) from error


def _fetched(cursor: psycopg.Cursor[Any]) -> list[Any]:
    return cursor.fetchall() if cursor.description else []
