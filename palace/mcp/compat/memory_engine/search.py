"""Searching the tree of memory: filters that are ANDed, then ranking."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

import msgspec

from palace.errors import PalaceError
from palace.mcp.compat.memory_engine.tree import Trees, tree_labels
from palace.memory.memory import merged
from palace.memory.records import Record
from palace.memory.search import hybrid
from palace.memory.search.hybrid import SearchResult
from palace.memory.search.keywords import Hit
from palace.memory.search.predicates import contains, parse_predicate
from palace.memory.search.tree_patterns import TreePattern, labels_of
from palace.operations.patterns import Pattern
from palace.project import Project
from palace.workspace.clock import instant

GREP_SECONDS = 2
RANK_OFFSET = 60
"""Reciprocal rank fusion's usual constant."""
_ENDLESS = "~"

Filter = Callable[[Record], bool]
Weight = Annotated[float, msgspec.Meta(ge=0, le=1)]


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


class Weights(msgspec.Struct, forbid_unknown_fields=True):
    fulltext: Weight | None = None
    semantic: Weight | None = None


class LabelSearch:
    """A test of which labels a path has, anywhere in it, such as `api & !draft | auth`."""

    is_plain = False

    def __init__(self, text: str) -> None:
        self.prefix: list[str] = []
        self._choices = [[term.strip() for term in choice.split("&")] for choice in text.split("|")]
        for label in (term.removeprefix("!") for choice in self._choices for term in choice):
            if "(" in label or ")" in label or labels_of(label) != [label]:
                raise PalaceError(
                    f"{text[:200]!r} is not a label search. Join labels or !labels with & and |, "
                    "without parentheses."
                )

    def matches(self, labels: Sequence[str]) -> bool:
        return any(
            all((term.removeprefix("!") in labels) != term.startswith("!") for term in choice)
            for choice in self._choices
        )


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
    weights: Weights = field(default_factory=Weights)
    candidates: int | None = None
    """How many of each ranking are merged, when there are two."""
    threshold: float = 0


def search_tree(project: Project, query: TreeQuery, limit: int) -> SearchResult:
    """The records that pass every filter, ranked by the query's words, or by creation time if it has none."""
    if query.grep and not (query.semantic or query.fulltext or query.tree or query.meta or query.when):
        raise PalaceError("grep can't search all of memory. Add semantic, fulltext, tree, meta or temporal.")
    pattern = _tree_filter(query.tree)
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
    wanted = max(limit, query.candidates or 0)
    by_meaning = _at_least(hybrid.find(stores, query.semantic, selection, wanted), query.threshold)
    if not query.fulltext:
        return by_meaning
    by_words = hybrid.find(stores, query.fulltext, selection, wanted, "keywords")
    fused: dict[str, Hit] = {}
    for found, weight in ((by_words, query.weights.fulltext), (by_meaning, query.weights.semantic)):
        share = 1 if weight is None else weight
        for rank, hit in enumerate(found.hits[: query.candidates or None], 1):
            so_far = fused[hit.record.id].score if hit.record.id in fused else 0.0
            fused[hit.record.id] = hit._replace(score=so_far + share / (RANK_OFFSET + rank))
    return by_meaning._replace(hits=sorted(fused.values(), key=lambda hit: -hit.score))


def count_tree(project: Project, tree: str) -> int:
    pattern = _tree_filter(tree)
    stores, selection = Trees(project).under(pattern.prefix)
    return sum(
        count
        for store in stores
        for path, count in store.tally("path", selection).items()
        if pattern.matches(tree_labels(store.space, path))
    )


def _tree_filter(text: str) -> TreePattern | LabelSearch:
    """Text with a slash is a path, even if one of its labels has an ampersand."""
    return LabelSearch(text) if "/" not in text and ("&" in text or " | " in text) else TreePattern(text)


def _at_least(found: SearchResult, threshold: float) -> SearchResult:
    if threshold and found.mode == "keywords":
        return found._replace(caveat=f"{found.caveat} So semanticThreshold was not applied.")
    return found._replace(hits=[hit for hit in found.hits if hit.similarity >= threshold])


def _filters(query: TreeQuery, pattern: TreePattern | LabelSearch) -> Iterator[Filter]:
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
