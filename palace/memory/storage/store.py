"""Reads and writes one space of records, with one caller's rights applied inside every query."""

import dataclasses
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec.structs import astuple, replace

from palace.errors import PalaceError
from palace.memory.admission import admit
from palace.memory.meta import searched_labels
from palace.memory.records import (
    ABOUT,
    COPIES,
    PERSONAL,
    PROJECT,
    UNSEARCHED_KINDS,
    Link,
    Order,
    Record,
    Selection,
)
from palace.memory.storage.link_store import NO_LIMIT, LinkStore
from palace.memory.storage.sql import Condition, all_of, json_text, selected
from palace.workspace.clock import timestamp
from palace_scanners.terms import terms_of

_FIELDS = Record.__struct_fields__
_COLUMNS = ", ".join(f"r.{name}" for name in _FIELDS)
_ORDERS = {
    "newest": "r.seq DESC",
    "oldest": "r.seq",
    "updated": "r.updated_at DESC",
    "confidence": "r.confidence DESC, r.seq DESC",
}
_ALL = Selection()
_TERMS_OF_A_BODY = 32
_MOST_COUNTED = 5000


class ChangedMeanwhileError(PalaceError):
    """Someone else changed a record between the caller's read and its write."""


class Change(NamedTuple):
    at: str
    actor: str
    action: str
    id: str
    path: str


class Store(LinkStore):
    def unrestricted(self) -> "Store":
        """The same store with every right, for maintenance whose results the caller never sees."""
        return Store(self.database, self.space, key=self.key)

    def get(self, record_id: str) -> Record | None:
        return next(iter(self.find(Selection(ids=[record_id]))), None)

    def find(self, selection: Selection = _ALL, order: Order = "newest", limit: int = -1) -> list[Record]:
        where, values = self._where(selection)
        sql = f"SELECT {_COLUMNS} FROM records r WHERE {where} ORDER BY {_ORDERS[order]} LIMIT ?"
        return [self._record(row) for row in self._rows(sql, [*values, _limit(limit)])]

    def count(self, selection: Selection = _ALL, at_most: int = -1) -> int:
        return self._count(self._where(selection), at_most)

    def tally(
        self, by: Literal["kind", "status", "scope", "path", "author"], selection: Selection = _ALL
    ) -> dict[str, int]:
        """Counts for each value of a field, the largest first."""
        where, values = self._where(selection)
        sql = f"SELECT r.{by}, count(*) FROM records r WHERE {where} GROUP BY 1 ORDER BY 2 DESC, 1"
        return dict(self._rows(sql, values))

    def add(self, record: Record, links: Iterable[Link] = ()) -> Record:
        admit(record)
        return self.restore(replace(record, author=record.author or self.actor), links)

    def restore(self, record: Record, links: Iterable[Link] = (), revisions: Iterable[Record] = ()) -> Record:
        """Insert a record exactly as it is, as an import must."""
        self.require_writable(record.path)
        record = replace(record, space=self.space)
        marks = ", ".join("?" * (len(_FIELDS) + 1))
        sql = f"INSERT INTO records ({', '.join(_FIELDS)}, live) VALUES ({marks}) RETURNING seq"
        with self.transaction():
            self._index(self._rows(sql, self._row(record))[0][0], record)
            self._log("create", record)
            for link in links:
                self.link(link)
            for revision in revisions:
                self._keep_revision(revision)
        return record

    def update(self, record: Record, **changes: Any) -> Record:
        """Save a new version and keep the old as a revision.

        Fails if the record changed since it was read.
        """
        revised = replace(record, **{"updated_at": timestamp(), **changes, "version": record.version + 1})
        self.require_writable(record.path)
        self.require_writable(revised.path)
        if changes.keys() & {"body", "meta", "name"}:
            admit(revised)
        assignments = ", ".join(f"{name} = ?" for name in (*_FIELDS, "live"))
        with self.transaction():
            updated = self._rows(
                f"UPDATE records SET {assignments} WHERE id = ? AND space = ? AND version = ? RETURNING seq",
                [*self._row(revised), record.id, self.key, record.version],
            )
            if not updated:
                raise ChangedMeanwhileError(
                    f"{record.id} was changed by someone else just now. Read it again."
                )
            self._rows("DELETE FROM search WHERE rowid = ?", updated[0])
            self._index(updated[0][0], revised)
            self._keep_revision(record)
            self._log("update", revised)
        return revised

    def touch(self, ids: Collection[str], field: Literal["used_at", "updated_at"]) -> None:
        """Set a time to now, without making a new version. Records that can't be written are left."""
        where, values = all_of(*self._permitted("write"), *selected(Selection(ids=ids), self._dialect))
        with self.transaction():
            self._rows(f"UPDATE records AS r SET {field} = ? WHERE {where}", [timestamp(), *values])

    def delete(self, ids: Collection[str]) -> int:
        """Delete records, with their revisions and the links that start from them. Returns how many."""
        among, listed = self._dialect.among, self._dialect.listed
        with self.transaction():
            records = self.find(Selection(ids=ids))
            for record in records:
                self.require_writable(record.path)
                self._log("delete", record)
            values = [listed([record.id for record in records] if self.access else ids), self.key]
            deleted = self._rows(f"DELETE FROM records WHERE id {among} AND space = ? RETURNING seq", values)
            self._rows(f"DELETE FROM search WHERE rowid {among}", [listed([seq for (seq,) in deleted])])
            self._rows(f"DELETE FROM links WHERE source {among} AND space = ?", values)
            self._rows(f"DELETE FROM revisions WHERE id {among} AND space = ?", values)
        return len(deleted)

    def erase(self, record_id: str) -> None:
        """Delete a record, and what `delete` leaves: links to it, its clues, and its paths in the log."""
        values = [record_id, self.key]
        with self.transaction():
            anchors = self.links(sources=[record_id], relation=ABOUT, brief=True)
            self.delete([record_id])
            if self.unrestricted().get(record_id):
                return  # this is another record with the same id, which the caller may not see
            self._rows("DELETE FROM links WHERE ? IN (source, target) AND space = ?", values)
            self._rows("UPDATE changes SET path = '' WHERE id = ? AND space = ?", values)
            for link in anchors:
                self._rows(
                    """DELETE FROM clues WHERE target = ? AND symbol = ? AND NOT EXISTS
                    (SELECT 1 FROM links l WHERE l.target = clues.target AND l.symbol = clues.symbol)""",
                    [link.target, link.symbol],
                )

    def revisions(self, ids: Collection[str]) -> list[Record]:
        """Earlier versions, oldest first."""
        where, values = self._where(Selection(ids=ids))
        sql = f"""SELECT v.record FROM records r JOIN revisions v ON v.id = r.id AND v.space = r.space
            WHERE {where} ORDER BY v.id, v.version"""
        found = (msgspec.json.decode(text, type=Record) for (text,) in self._rows(sql, values))
        return [replace(revision, space=self.space) for revision in found]

    def matching(self, terms: Sequence[str], selection: Selection, limit: int) -> list[int]:
        """The positions of the newest selected records that hold every term. A later record has a higher
        position.
        """
        where, values = all_of(self._dialect.holds_all(terms), self._where(selection))
        sql = f"""SELECT search.rowid FROM search {self._dialect.join_in_order} records r
            ON r.seq = search.rowid WHERE {where} ORDER BY search.rowid DESC LIMIT ?"""
        return [seq for (seq,) in self._rows(sql, [*values, _limit(limit)])]

    def with_body(self, body: str, selection: Selection, limit: int) -> list[Record]:
        """The records with exactly this body. They are looked up by its words, since bodies have no index."""
        selection = dataclasses.replace(selection, body=body)
        if terms := list(dict.fromkeys(terms_of(body)))[:_TERMS_OF_A_BODY]:
            return [record for record, _ in self.with_terms(self.matching(terms, selection, limit))]
        return self.find(selection, limit=limit)

    def with_terms(self, positions: Collection[int]) -> list[tuple[Record, list[str]]]:
        """The records at positions that `matching` returned, each with its indexed terms."""
        sql = f"""SELECT {_COLUMNS}, terms FROM records r {self._dialect.join_in_order} search
            ON search.rowid = r.seq WHERE r.seq {self._dialect.among} ORDER BY r.seq"""
        rows = self._rows(sql, [self._dialect.listed(positions)]) if positions else []
        return [(self._record(row[:-1]), row[-1].split()) for row in rows]

    def size(self, since: int = 1) -> int:
        """Estimate how many records the caller may read, among the rows numbered `since` or later."""
        if self.access or self.key not in (PROJECT, PERSONAL, COPIES):
            return self._count(all_of(self._where(_ALL), ("r.seq >= ?", [since])), _MOST_COUNTED)
        return int(self._rows("SELECT coalesce(max(seq), 0) FROM records")[0][0]) - since + 1

    def changes(self, limit: int) -> list[Change]:
        """Who changed what, the latest first."""
        where, values = all_of(*self._permitted("read"))
        sql = f"SELECT {', '.join(Change._fields)} FROM changes r WHERE {where} ORDER BY seq DESC LIMIT ?"
        return [Change(*row) for row in self._rows(sql, [*values, _limit(limit)])]

    def cursor(self) -> str:
        """A marker of the latest change, for `changed_since`. It includes the time, as a rebuilt file reuses
        numbers.
        """
        rows = self._rows("SELECT seq, at FROM changes WHERE space = ? ORDER BY seq DESC LIMIT 1", [self.key])
        return f"{rows[0][0]} {rows[0][1]}" if rows else "start"

    def changed_since(self, cursor: str) -> set[str] | None:
        """The ids of the records changed since a cursor, or None if the cursor is not one of this store's."""
        seq, _, at = cursor.partition(" ")
        if not seq.isdecimal():
            return None
        sql = "SELECT id, at FROM changes WHERE space = ? AND seq >= ? ORDER BY seq"
        rows = self._rows(sql, [self.key, int(seq)])
        return {record_id for record_id, _ in rows[1:]} if rows and rows[0][1] == at else None

    def log(self, change: Change) -> None:
        sql = f"INSERT INTO changes (space, {', '.join(Change._fields)}) VALUES (?, ?, ?, ?, ?, ?)"
        with self.transaction():
            self._rows(sql, [self.key, *change])

    def _log(self, action: str, record: Record) -> None:
        # Activities are a log themselves, so their changes are not logged.
        if record.kind != "activity":
            actor = self.actor or (record.author if action == "create" else "")
            self.log(Change(timestamp(), actor, action, record.id, record.path))

    def _index(self, seq: int, record: Record) -> None:
        if record.kind not in UNSEARCHED_KINDS:
            terms = searched_terms(record)
            self._rows("INSERT INTO search (rowid, terms) VALUES (?, ?)", [seq, " ".join(terms)])

    def _keep_revision(self, record: Record) -> None:
        self._rows(
            """INSERT INTO revisions VALUES (?, ?, ?, ?)
            ON CONFLICT (id, space, version) DO UPDATE SET record = excluded.record""",
            [record.id, self.key, record.version, json_text(replace(record, space=self.space))],
        )

    def _where(self, selection: Selection) -> Condition:
        return all_of(*self._permitted("read"), *selected(selection, self._dialect))

    def _count(self, condition: Condition, at_most: int) -> int:
        sql = f"SELECT count(*) FROM (SELECT 1 FROM records r WHERE {condition[0]} LIMIT ?) AS counted"
        return int(self._rows(sql, [*condition[1], _limit(at_most)])[0][0])

    def _row(self, record: Record) -> list[object]:
        values = astuple(replace(record, space=self.key))
        return [
            *(json_text(value) if isinstance(value, dict) else value for value in values),
            int(record.is_live),
        ]

    def _record(self, row: Sequence[Any]) -> Record:
        fields = dict(zip(_FIELDS, row, strict=True))
        fields.update(space=self.space, meta=msgspec.json.decode(fields["meta"]))
        return Record(**fields)


def searched_terms(record: Record) -> list[str]:
    """The terms by which keyword search finds a record."""
    parts = (record.body, record.name, record.scope.partition(":")[2], *searched_labels(record))
    return terms_of(" ".join(str(part) for part in parts if part))


def _limit(limit: int) -> int:
    return min(limit, NO_LIMIT) if limit >= 0 else NO_LIMIT
