"""One space of records. This is the seam: no SQL about memory is written anywhere else."""

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Literal

import msgspec
from msgspec.structs import astuple, replace

from palace.memory.admission import admit
from palace.memory.database import Database
from palace.memory.records import ABOUT, UNSEARCHED_KINDS, Link, Record, timestamp
from palace.memory.selection import Order, Selection
from palace.workspace.errors import PalaceError
from palace_scanners.terms import terms_of

_FIELDS = Record.__struct_fields__
_COLUMNS = ", ".join(f"r.{name}" for name in _FIELDS)
_ORDERS = {
    "newest": "r.seq DESC",
    "oldest": "r.seq",
    "updated": "r.updated_at DESC",
    "confidence": "r.confidence DESC, r.seq DESC",
}
_AMONG = "IN (SELECT value FROM json_each(?))"
_ALL = Selection()
_TERMS_OF_A_BODY = 32


class ChangedMeanwhileError(PalaceError):
    """A compare-and-swap lost."""


class Store:
    def __init__(self, database: Database, space: str) -> None:
        self.database = database
        self.space = space
        self._rows = database.rows

    def transaction(self, *, write: bool = True) -> AbstractContextManager[None]:
        """Reads inside a write transaction are safe to act on: no other writer can come between."""
        return self.database.transaction(write=write)

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """For writes that can be skipped: they fail soon, instead of waiting for another writer."""
        ((usual,),) = self._rows("PRAGMA busy_timeout")
        self._rows("PRAGMA busy_timeout = 200")
        try:
            yield
        finally:
            self._rows(f"PRAGMA busy_timeout = {usual}")

    def get(self, record_id: str) -> Record | None:
        return next(iter(self.find(Selection(ids=[record_id]))), None)

    def find(
        self, selection: Selection = _ALL, order: Order = "newest", limit: int = -1, offset: int = 0
    ) -> list[Record]:
        where, arguments = self._where(selection)
        sql = f"SELECT {_COLUMNS} FROM records r WHERE {where} ORDER BY {_ORDERS[order]} LIMIT ? OFFSET ?"
        return [_record(row) for row in self._rows(sql, [*arguments, limit, offset])]

    def count(self, selection: Selection = _ALL, at_most: int = -1) -> int:
        where, arguments = self._where(selection)
        sql = f"SELECT count(*) FROM (SELECT 1 FROM records r WHERE {where} LIMIT ?)"
        return int(self._rows(sql, [*arguments, at_most])[0][0])

    def tally(
        self, by: Literal["kind", "status", "scope", "path", "author"], selection: Selection = _ALL
    ) -> dict[str, int]:
        """Counts for each value of a field, the largest first."""
        where, arguments = self._where(selection)
        return dict(
            self._rows(
                f"SELECT r.{by}, count(*) FROM records r WHERE {where} GROUP BY 1 ORDER BY 2 DESC, 1",
                arguments,
            )
        )

    def add(self, record: Record, links: Iterable[Link] = ()) -> Record:
        admit(record)
        return self.restore(record, links)

    def restore(self, record: Record, links: Iterable[Link] = (), revisions: Iterable[Record] = ()) -> Record:
        """Insert a record exactly as it is, as an import must."""
        record = replace(record, space=self.space)
        with self.transaction():
            marks = ", ".join("?" * (len(_FIELDS) + 1))
            sql = f"INSERT INTO records ({', '.join(_FIELDS)}, live) VALUES ({marks}) RETURNING seq"
            self._index(self._rows(sql, _row(record))[0][0], record)
            self._log("create", record)
            for link in links:
                self.link(link)
            for revision in revisions:
                self._keep_revision(revision)
        return record

    def update(self, record: Record, **changes: Any) -> Record:
        """A new version, provided that nobody has made one since `record` was read. The old one is kept."""
        revised = replace(record, **{"updated_at": timestamp(), **changes, "version": record.version + 1})
        if changes.keys() & {"body", "meta", "name"}:
            admit(revised)
        assignments = ", ".join(f"{name} = ?" for name in (*_FIELDS, "live"))
        with self.transaction():
            updated = self._rows(
                f"UPDATE records SET {assignments} WHERE id = ? AND space = ? AND version = ? RETURNING seq",
                [*_row(revised), record.id, self.space, record.version],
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
        """Set a time to now, without making a new version."""
        with self.transaction():
            sql = f"UPDATE records SET {field} = ? WHERE id {_AMONG} AND space = ?"
            self._rows(sql, [timestamp(), _json(list(ids)), self.space])

    def delete(self, ids: Collection[str]) -> int:
        """With their revisions and the links that start from them."""
        arguments = [_json(list(ids)), self.space]
        with self.transaction():
            for record in self.find(Selection(ids=ids)):
                self._log("delete", record)
            deleted = self._rows(
                f"DELETE FROM records WHERE id {_AMONG} AND space = ? RETURNING seq", arguments
            )
            self._rows(f"DELETE FROM search WHERE rowid {_AMONG}", [_json([seq for (seq,) in deleted])])
            self._rows(f"DELETE FROM links WHERE source {_AMONG} AND space = ?", arguments)
            self._rows(f"DELETE FROM revisions WHERE id {_AMONG} AND space = ?", arguments)
        return len(deleted)

    def revisions(self, ids: Collection[str]) -> list[Record]:
        """Earlier versions, oldest first."""
        sql = f"SELECT record FROM revisions WHERE id {_AMONG} AND space = ? ORDER BY id, version"
        return [
            msgspec.json.decode(text, type=Record)
            for (text,) in self._rows(sql, [_json(list(ids)), self.space])
        ]

    def link(self, link: Link) -> None:
        """Add a link, or replace the one with the same ends."""
        row = [self.space, link.source, link.relation, link.target, link.symbol, link.hash]
        with self.transaction():
            self._rows(
                "INSERT OR REPLACE INTO links VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                [*row, _json(link.detail), _json(link.clues)],
            )
            for clue in link.clues:
                self._rows("INSERT OR IGNORE INTO clues VALUES (?, ?, ?)", [clue, link.target, link.symbol])

    def unlink(self, link: Link) -> bool:
        sql = """DELETE FROM links WHERE source = ? AND relation = ? AND target = ? AND symbol = ?
            AND space = ? RETURNING 1"""
        with self.transaction():
            return bool(self._rows(sql, [link.source, link.relation, link.target, link.symbol, self.space]))

    def links(
        self,
        *,
        sources: Collection[str] | None = None,
        target: str | None = None,
        symbol: str | None = None,
        relation: str | None = None,
        limit: int = -1,
        brief: bool = False,
    ) -> list[Link]:
        """The newest first. Brief ones lack their details and clues, which are most of their size."""
        conditions = {
            f"source {_AMONG}": None if sources is None else _json(list(sources)),
            "target = ?": target,
            "symbol = ?": symbol,
            "relation = ?": relation,
            "space = ?": self.space,
        }
        given = {sql: value for sql, value in conditions.items() if value is not None}
        return self._links(
            f"{' AND '.join(given)} ORDER BY seq DESC LIMIT ?", [*given.values(), limit], brief
        )

    def pending_links(self) -> list[Link]:
        """Links to files that didn't exist yet."""
        return self._links("hash = '' AND relation = ? AND space = ?", [ABOUT, self.space])

    def places_with_clues(self, clues: Collection[int], but: str, limit: int) -> list[tuple[str, str]]:
        """Paths and symbols, outside one file, whose anchors share a clue; those that share most first."""
        sql = f"""SELECT target, symbol FROM clues WHERE clue {_AMONG} AND target != ?
            GROUP BY 1, 2 ORDER BY count(*) DESC LIMIT ?"""
        return self._rows(sql, [_json(list(clues)), but, limit])

    def has_anchors(self) -> bool:
        return bool(self._rows("SELECT 1 FROM clues LIMIT 1"))

    def matching(self, terms: Sequence[str], selection: Selection, limit: int) -> list[int]:
        """Positions of the newest selected records that hold every term. Positions grow with each record."""
        where, arguments = self._where(selection)
        sql = f"""SELECT search.rowid FROM search CROSS JOIN records r ON r.seq = search.rowid
            WHERE search MATCH ? AND {where} ORDER BY search.rowid DESC LIMIT ?"""
        return [seq for (seq,) in self._rows(sql, [_quoted(terms), *arguments, limit])]

    def with_body(self, body: str, selection: Selection, limit: int) -> list[Record]:
        """Found by its words, since bodies have no index of their own."""
        selection = dataclasses.replace(selection, body=body)
        if terms := list(dict.fromkeys(terms_of(body)))[:_TERMS_OF_A_BODY]:
            return [record for record, _ in self.with_terms(self.matching(terms, selection, limit))]
        return self.find(selection, limit=limit)

    def with_terms(self, positions: Collection[int]) -> list[tuple[Record, list[str]]]:
        sql = f"""SELECT {_COLUMNS}, terms FROM records r CROSS JOIN search ON search.rowid = r.seq
            WHERE r.seq {_AMONG}"""
        return [(_record(row[:-1]), row[-1].split()) for row in self._rows(sql, [_json(list(positions))])]

    def last_position(self) -> int:
        return int(self._rows("SELECT coalesce(max(seq), 0) FROM records")[0][0])

    def require_writable(self, path: str) -> None:
        pass

    def cursor(self) -> str:
        """Names the latest change. With its time, since a deleted and rebuilt file counts from 1 again."""
        rows = self._rows(
            "SELECT seq, at FROM changes WHERE space = ? ORDER BY seq DESC LIMIT 1", [self.space]
        )
        return f"{rows[0][0]} {rows[0][1]}" if rows else "start"

    def changed_since(self, cursor: str) -> set[str] | None:
        """Ids, or None if the cursor is not one of this store's."""
        seq, _, at = cursor.partition(" ")
        if not seq.isdecimal():
            return None
        sql = "SELECT id, at FROM changes WHERE space = ? AND seq >= ? ORDER BY seq"
        rows = self._rows(sql, [self.space, int(seq)])
        return {record_id for record_id, _ in rows[1:]} if rows and rows[0][1] == at else None

    def _log(self, action: str, record: Record) -> None:
        if record.kind != "activity":  # which is a log itself
            self._rows(
                "INSERT INTO changes (space, id, path, action, actor, at) VALUES (?, ?, ?, ?, ?, ?)",
                [self.space, record.id, record.path, action, record.author, timestamp()],
            )

    def _links(self, where: str, arguments: Sequence[object], brief: bool = False) -> list[Link]:
        extras = "'{}', '[]'" if brief else "detail, clues"
        sql = f"SELECT source, relation, target, symbol, hash, {extras} FROM links WHERE {where}"
        decode = msgspec.json.decode
        return [
            Link(source=s, relation=r, target=t, symbol=y, hash=h, detail=decode(detail), clues=decode(clues))
            for s, r, t, y, h, detail, clues in self._rows(sql, arguments)
        ]

    def _index(self, seq: int, record: Record) -> None:
        if record.kind not in UNSEARCHED_KINDS:
            labels = (record.meta.get(key) for key in ("tags", "rationale", "symbol"))
            parts = (record.body, record.name, record.scope.partition(":")[2], *labels)
            terms = terms_of(" ".join(str(part) for part in parts if part))
            self._rows("INSERT INTO search (rowid, terms) VALUES (?, ?)", [seq, " ".join(terms)])

    def _keep_revision(self, record: Record) -> None:
        row = [record.id, self.space, record.version, _json(replace(record, space=self.space))]
        self._rows("INSERT OR REPLACE INTO revisions VALUES (?, ?, ?, ?)", row)

    def _where(self, selection: Selection) -> tuple[str, list[object]]:
        s = selection
        one_scope = s.scope is not None and not s.scope.endswith(":")
        # A plus keeps the planner off an index that is less selective than another that applies.
        kind = "+r.kind" if one_scope or s.ids is not None else "r.kind"
        conditions: list[tuple[object, str, Sequence[object]]] = [
            (True, "r.space = ?", [self.space]),
            (s.ids is not None, f"r.id {_AMONG}", [_json(list(s.ids or ()))]),
            (s.kinds, f"{kind} IN ({', '.join('?' * len(s.kinds))})", list(s.kinds)),
            (s.not_kinds, f"r.kind NOT IN ({', '.join('?' * len(s.not_kinds))})", list(s.not_kinds)),
            (s.statuses, f"r.status IN ({', '.join('?' * len(s.statuses))})", list(s.statuses)),
            (s.live, "r.live = 1", []),
            (one_scope, f"{'+' * (s.ids is not None)}r.scope = ?", [s.scope]),
            (s.scope and not one_scope, "substr(r.scope, 1, ?) = ?", [len(s.scope or ""), s.scope]),
            (s.path is not None, "r.path = ?", [s.path]),
            (s.paths is not None, f"r.path {_AMONG}", [_json(list(s.paths or ()))]),
            # "0" is the character after "/".
            (
                s.under,
                "(r.path = ? OR (r.path >= ? AND r.path < ?))",
                [f"{(s.under or '').rstrip('/')}{end}" for end in ("", "/", "0")],
            ),
            (s.name is not None, "r.name = ?", [s.name]),
            (s.body is not None, "r.body = ?", [s.body]),
            (s.author is not None, "r.author = ?", [s.author]),
            (s.updated_since, "r.updated_at >= ?", [s.updated_since]),
            (s.unused_since, "r.used_at < ?", [s.unused_since]),
            *((True, "json_extract(r.meta, ?) = ?", [f'$."{key}"', value]) for key, value in s.meta.items()),
        ]
        given = [(sql, arguments) for applies, sql, arguments in conditions if applies]
        return " AND ".join(sql for sql, _ in given), [value for _, arguments in given for value in arguments]


def _quoted(terms: Sequence[str]) -> str:
    """The one place where text becomes a full-text query. Each term is a string, never syntax."""
    return " AND ".join('"{}"'.format(term.replace('"', '""')) for term in terms)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _row(record: Record) -> list[object]:
    return [
        *(_json(value) if isinstance(value, dict) else value for value in astuple(record)),
        record.is_live,
    ]


def _record(row: Sequence[Any]) -> Record:
    fields = dict(zip(_FIELDS, row, strict=True))
    return Record(**fields | {"meta": msgspec.json.decode(fields["meta"])})
