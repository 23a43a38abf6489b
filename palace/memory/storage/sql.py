"""What a store needs of a database, and how a selection becomes a condition in its dialect."""

from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

import msgspec

from palace.errors import PalaceError
from palace.memory.records import FACT, Selection
from palace.workspace.clock import timestamp

Condition = tuple[str, list[object]]
NAME_TAKEN = "A record with that id or name exists already. Choose another."
NOT_UNICODE = "The text is not valid Unicode. Nothing was changed: send it as UTF-8."


class UnreachableError(PalaceError):
    """The database is elsewhere, and doesn't answer."""


class SqlDialect:
    """The SQL that differs between databases, as SQLite writes it. Values are always `?` parameters."""

    among = "IN (SELECT value FROM json_each(?))"
    unindexed = "+"
    """Put before a column, this stops the query planner from using that column's index."""
    join_in_order = "CROSS JOIN"

    def listed(self, values: Collection[object]) -> object:
        """The parameter for `among`."""
        return json_text(list(values))

    def meta_is(self, key: str, value: object) -> Condition:
        return "json_extract(r.meta, ?) = ?", [f'$."{key}"', value]

    def holds_all(self, terms: Sequence[str]) -> Condition:
        """A condition that a record holds every term. Terms are quoted, so they can't be read as query
        syntax.
        """
        return "search MATCH ?", [" AND ".join('"{}"'.format(term.replace('"', '""')) for term in terms)]


class Database(Protocol):
    dialect: SqlDialect

    def rows(self, sql: str, arguments: Sequence[object] = ()) -> list[Any]: ...

    def transaction(self, *, write: bool = True, key: str = "") -> AbstractContextManager[None]:
        """An atomic transaction.

        A nested one joins the outer one, and writers with the same key take turns.
        """

    def impatient(self) -> AbstractContextManager[None]:
        """For writes that can be skipped: they fail soon, instead of waiting for another writer."""

    def close(self) -> None: ...


def json_text(value: object) -> str:
    try:
        return msgspec.json.encode(value).decode()
    except UnicodeEncodeError as error:
        raise PalaceError(NOT_UNICODE) from error


def all_of(*conditions: Condition) -> Condition:
    return " AND ".join(sql for sql, _ in conditions), [value for _, values in conditions for value in values]


def in_subtrees(tops: Sequence[str]) -> Condition:
    """A condition that the record `r` lies in one of these subtrees. In ASCII, "0" follows "/"."""
    sql = " OR ".join(["r.path = ? OR (r.path >= ? AND r.path < ?)"] * len(tops)) or "1 = 0"
    return f"({sql})", [f"{top.rstrip('/')}{end}" for top in tops for end in ("", "/", "0")]


def selected(s: Selection, dialect: SqlDialect) -> list[Condition]:
    """The conditions that the record `r` must meet to be in a selection."""
    one_scope = s.scope is not None and not s.scope.endswith(":")
    # Each of ids, one scope and kinds has an index. Only the most selective of those given should be used.
    kind = f"{dialect.unindexed}r.kind" if one_scope or s.ids is not None else "r.kind"
    scope = f"{dialect.unindexed}r.scope" if s.ids is not None else "r.scope"
    has_facts = FACT not in s.not_kinds and (not s.kinds or FACT in s.kinds)
    conditions: list[tuple[object, str, list[object]]] = [
        (s.ids is not None, f"r.id {dialect.among}", [dialect.listed(s.ids or ())]),
        (s.kinds, f"{kind} IN ({_marks(s.kinds)})", list(s.kinds)),
        (s.not_kinds, f"r.kind NOT IN ({_marks(s.not_kinds)})", list(s.not_kinds)),
        (s.statuses, f"r.status IN ({_marks(s.statuses)})", list(s.statuses)),
        (s.live, "r.live = 1", []),
        # A fact may have been given an end in the future, which passes without changing its status.
        (s.live and has_facts, "(r.valid_to IS NULL OR r.kind != ? OR r.valid_to > ?)", [FACT, timestamp()]),
        (one_scope, f"{scope} = ?", [s.scope]),
        (s.scope and not one_scope, "substr(r.scope, 1, ?) = ?", [len(s.scope or ""), s.scope]),
        (s.path is not None, "r.path = ?", [s.path]),
        (s.paths is not None, f"r.path {dialect.among}", [dialect.listed(s.paths or ())]),
        (s.under, *in_subtrees([s.under or ""])),
        (s.name is not None, "r.name = ?", [s.name]),
        (s.body is not None, "r.body = ?", [s.body]),
        (s.author is not None, "r.author = ?", [s.author]),
        (s.created_since, "r.created_at >= ?", [s.created_since]),
        (s.created_before, "r.created_at < ?", [s.created_before]),
        (s.updated_since, "r.updated_at >= ?", [s.updated_since]),
        (s.unused_since, "r.used_at < ?", [s.unused_since]),
        *((True, *dialect.meta_is(key, value)) for key, value in s.meta.items()),
    ]
    return [(sql, values) for applies, sql, values in conditions if applies]


def _marks(values: Collection[object]) -> str:
    return ", ".join("?" * len(values))
