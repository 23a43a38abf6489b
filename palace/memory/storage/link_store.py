"""The base class of `Store`. It holds the links, and turns the caller's rights into SQL conditions."""

from collections.abc import Collection
from contextlib import AbstractContextManager

import msgspec

from palace.memory.access import Access, Right
from palace.memory.records import ABOUT, NOTES_PATH, Link
from palace.memory.storage.sql import Condition, Database, all_of, in_subtrees, json_text

NO_LIMIT = 2**53


class LinkStore:
    def __init__(
        self, database: Database, space: str, *, key: str = "", access: Access | None = None, actor: str = ""
    ) -> None:
        """Records show the space's name as `space`, and the database keeps it as `key`. No `access` is every
        right.
        """
        self.database, self.space, self.key = database, space, key or space
        self.access, self.actor = access, actor
        self._rows, self._dialect = database.rows, database.dialect

    def transaction(self, *, write: bool = True) -> AbstractContextManager[None]:
        """Reads inside a write transaction are safe to act on: no other writer can come between."""
        return self.database.transaction(write=write, key=self.key)

    def require_writable(self, path: str) -> None:
        if self.access:
            self.access.require(path, "write")

    def link(self, link: Link) -> None:
        """Add a link, or replace the one with the same ends."""
        row = [self.key, link.source, link.relation, link.target, link.symbol, link.hash]
        with self.transaction():
            self.unlink(link)
            self._rows(
                """INSERT INTO links (space, source, relation, target, symbol, hash, detail, clues)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
                [*row, json_text(link.detail), json_text(link.clues)],
            )
            if link.clues:
                marks = ", ".join(["(?, ?, ?)"] * len(link.clues))
                self._rows(
                    f"INSERT INTO clues VALUES {marks} ON CONFLICT DO NOTHING",
                    [value for clue in link.clues for value in (clue, link.target, link.symbol)],
                )

    def unlink(self, link: Link) -> bool:
        sql = """DELETE FROM links WHERE source = ? AND relation = ? AND target = ? AND symbol = ?
            AND space = ? RETURNING 1"""
        with self.transaction():
            if self.access:
                paths = self._rows(
                    "SELECT path FROM records WHERE id = ? AND space = ?", [link.source, self.key]
                )
                # A source that is not in this store is a team note.
                self.require_writable(paths[0][0] if paths else NOTES_PATH)
            return bool(self._rows(sql, [link.source, link.relation, link.target, link.symbol, self.key]))

    def links(
        self,
        *,
        sources: Collection[str] | None = None,
        target: str | None = None,
        symbol: str | None = None,
        relation: str | None = None,
        limit: int = NO_LIMIT,
        brief: bool = False,
    ) -> list[Link]:
        """The matching links, newest first.

        With `brief`, they lack their details and clues, which are bulky.
        """
        conditions = {
            f"source {self._dialect.among}": None if sources is None else self._dialect.listed(sources),
            "target = ?": target,
            "symbol = ?": symbol,
            "relation = ?": relation,
        }
        given: list[Condition] = [(sql, [value]) for sql, value in conditions.items() if value is not None]
        return self._links(given, limit, brief)

    def pending_links(self) -> list[Link]:
        """Links to files that didn't exist yet."""
        return self._links([("hash = '' AND relation = ?", [ABOUT])], NO_LIMIT, brief=False)

    def has_anchors(self) -> bool:
        return bool(self.links(relation=ABOUT, limit=1, brief=True))

    def places_with_clues(self, clues: Collection[int], but: str, limit: int) -> list[tuple[str, str]]:
        """The anchored paths and symbols outside the file `but` that have these clues, best match first."""
        visible, values = self._visible_links()
        sql = f"""SELECT target, symbol FROM clues c WHERE clue {self._dialect.among} AND target != ?
            GROUP BY 1, 2 HAVING EXISTS
                (SELECT 1 FROM links l WHERE l.target = c.target AND l.symbol = c.symbol AND {visible})
            ORDER BY count(*) DESC, 1, 2 LIMIT ?"""
        return self._rows(sql, [self._dialect.listed(clues), but, *values, limit])

    def _permitted(self, right: Right) -> list[Condition]:
        """SQL conditions that the record `r` is in this space, and that the caller has this right on it."""
        own: Condition = ("r.space = ?", [self.key])
        return [own, in_subtrees(self.access.subtrees(right))] if self.access else [own]

    def _visible_links(self) -> Condition:
        """An SQL condition that the link `l` is in this space, and that neither end is hidden from the
        caller.
        """
        own: Condition = ("l.space = ?", [self.key])
        if not self.access:
            return own
        readable, values = in_subtrees(self.access.subtrees("read"))
        hidden = f"""SELECT 1 FROM records r
            WHERE r.id IN (l.source, l.target) AND r.space = l.space AND NOT {readable}"""
        return all_of(own, (f"NOT EXISTS ({hidden})", values))

    def _links(self, conditions: list[Condition], limit: int, brief: bool) -> list[Link]:
        where, values = all_of(*conditions, self._visible_links())
        extras = "'{}', '[]'" if brief else "detail, clues"
        sql = f"""SELECT source, relation, target, symbol, hash, {extras} FROM links l
            WHERE {where} ORDER BY seq DESC LIMIT ?"""
        decode = msgspec.json.decode
        return [
            Link(source=s, relation=r, target=t, symbol=y, hash=h, detail=decode(detail), clues=decode(clues))
            for s, r, t, y, h, detail, clues in self._rows(sql, [*values, limit])
        ]
