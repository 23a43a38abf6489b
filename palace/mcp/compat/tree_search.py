"""Searching the tree of memory: filters that are ANDed, then ranking."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import msgspec

from palace.errors import PalaceError
from palace.mcp.compat.tree import Trees, tree_labels
from palace.memory.memory import merged
from palace.memory.records import Record
from palace.memory.search import hybrid
from palace.memory.search.hybrid import SearchResult
from palace.memory.search.keywords import Hit
from palace.memory.search.predicates import contains, parse_predicate
from palace.memory.search.tree_patterns import TreePattern
from palace.operations.patterns import Pattern
from palace.project import Project
from palace.workspace.clock import instant

GREP_SECONDS = 2
RANK_OFFSET = 60
"""Reciprocal rank fusion's usual constant."""
_ENDLESS = "~"

Filter = Callable[[Record], bool]


class Period(msgspec.Struct, forbid_unknown_fields=True):
    start: str
    end: str | None = None

    def bounds(self) -> tuple[str, str | None]:
        start, end = instant(self.start), instant(self.end) if self.end else None
        if end and end < start:
            raise PalaceError(
                f"The range ends ({self.end}) before it starts ({self.start}). Check the times."
            )
        return start, end


class When(msgspec.Struct, forbid_unknown_fields=True):
    before: str | None = None
    after: str | None = None
    contains: str | None = None
    overlaps: Period | None = None
    within: Period | None = None


@dataclass(frozen=True, kw_only=True)
class TreeQuery:
    semantic: str = ""
    fulltext: str = ""
    grep: str = ""
    tree: str = ""
    meta: Mapping[str, Any] | None = None
    predicate: str = ""
    when: When | None = None
    order: Literal["asc", "desc"] = "desc"


def search_tree(project: Project, query: TreeQuery, limit: int) -> SearchResult:
    """The records that pass every filter, ranked by the query's words, or by creation time if it has none."""
    if query.grep and not (query.semantic or query.fulltext or query.tree or query.meta or query.when):
        raise PalaceError("grep can't search all of memory. Add semantic, fulltext, tree, meta or temporal.")
    pattern = TreePattern(query.tree)
    stores, selection = Trees(project).under(pattern.prefix)
    filters = list(_filters(query, pattern))
    if filters or not (query.semantic or query.fulltext):
        records = merged(stores, selection, "oldest" if query.order == "asc" else "newest")
        records = [record for record in records if all(keeps(record) for keeps in filters)]
        if not (query.semantic or query.fulltext):
            return SearchResult([Hit(record, 1.0, 1.0) for record in records], "keywords")
        selection = replace(selection, ids=[record.id for record in records])
    if not query.semantic:
        return hybrid.find(stores, query.fulltext, selection, limit, "keywords")
    by_meaning = hybrid.find(stores, query.semantic, selection, limit)
    if not query.fulltext:
        return by_meaning
    by_words = hybrid.find(stores, query.fulltext, selection, limit, "keywords")
    fused: dict[str, Hit] = {}
    for hits in (by_words.hits, by_meaning.hits):
        for rank, hit in enumerate(hits, 1):
            so_far = fused[hit.record.id].score if hit.record.id in fused else 0.0
            fused[hit.record.id] = hit._replace(score=so_far + 1 / (RANK_OFFSET + rank))
    return by_meaning._replace(hits=sorted(fused.values(), key=lambda hit: -hit.score))


def _filters(query: TreeQuery, pattern: TreePattern) -> Iterator[Filter]:
    if not pattern.is_plain:
        yield lambda record: pattern.matches(tree_labels(record.space, record.path))
    if query.meta:
        yield lambda record: contains(record.meta, query.meta)
    if query.predicate:
        holds = parse_predicate(query.predicate)
        yield lambda record: holds(record.meta)
    if query.when:
        yield from _time_filters(query.when)
    if query.grep:
        yield _grep(query.grep)


def _time_filters(when: When) -> Iterator[Filter]:
    """The filters for a time condition. A memory with a start and no end counts as one instant."""

    def reaches(record: Record, moment: str) -> bool:
        start = record.valid_from or ""
        return start >= moment or (record.valid_to or start) > moment

    yield lambda record: record.valid_from is not None
    if when.before:
        before = instant(when.before)
        yield lambda record: not reaches(record, before)
    if when.after:
        after = instant(when.after)
        yield lambda record: (record.valid_from or "") > after
    if when.contains:
        moment = instant(when.contains)
        yield lambda record: (record.valid_from or "") <= moment and reaches(record, moment)
    if when.overlaps:
        first, last = when.overlaps.bounds()
        yield lambda record: (record.valid_from or "") < (last or _ENDLESS) and reaches(record, first)
    if when.within:
        start, end = when.within.bounds()
        yield lambda record: (record.valid_from or "") >= start and not reaches(record, end or _ENDLESS)


def _grep(text: str) -> Filter:
    pattern = Pattern(text, GREP_SECONDS, re.IGNORECASE)
    return lambda record: pattern.find(record.body) >= 0
