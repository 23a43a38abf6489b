"""Notes that repeat or may contradict each other. Candidates are worked out when asked, and never stored."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from palace.memory.memory import Memory
from palace.memory.meta import NoteMeta
from palace.memory.notes.claims import disagreement, say_the_same
from palace.memory.notes.classification import READ_CHARACTERS
from palace.memory.records import NOTE_KINDS, Record, Selection
from palace.memory.search.keywords import search
from palace.memory.storage.store import Store

CONTRADICTS = "contradicts"
LINKED = "linked as contradicting"
COMPARED = 8
"""How many of a note's best matches are read."""
REPORTED = 3
"""The most duplicates, and the most contradictions, that are reported for one note."""
EXAMINED = 200
"""A listing starts from this many of the newest notes. Their counterparts may be of any age."""
EXAMINED_LINKS = 1000


class Contradiction(NamedTuple):
    newer: Record
    older: Record
    reason: str

    @property
    def resolved(self) -> bool:
        return not (self.newer.is_live and self.older.is_live)


def neighbours(memory: Memory, record: Record) -> tuple[list[Record], list[Record]]:
    """Live notes that likely repeat this one, and those that may contradict it."""
    near = _nearest(memory.refreshed_stores(), record, live=True)
    duplicates = [other for other in near if say_the_same(record.body, other.body)]
    return duplicates[:REPORTED], [other for other in near if _reason(record, other)][:REPORTED]


def contradictions_of(memory: Memory, record: Record) -> list[Contradiction]:
    """The notes that are linked as contradicting this one, or worded against it, retired ones included."""
    links = [
        *memory.shared.links(sources=[record.id], relation=CONTRADICTS),
        *memory.shared.links(target=record.id, relation=CONTRADICTS),
    ]
    linked = _linked(memory, [(link.source, link.target) for link in links])
    stores = memory.refreshed_stores()
    return _distinct([*linked, *_worded(stores, record, live=True), *_worded(stores, record, live=False)])


def find_contradictions(
    memory: Memory, scope: str | None = None, *, resolved: bool = False
) -> list[Contradiction]:
    """The open contradictions, or the resolved ones, in which at least one note is in this scope."""
    links = memory.shared.links(relation=CONTRADICTS, limit=EXAMINED_LINKS)
    found = [
        pair
        for pair in _linked(memory, [(link.source, link.target) for link in links])
        if _within(pair.newer, scope) or _within(pair.older, scope)
    ]
    stores = memory.refreshed_stores()
    for record in memory.find(Selection(kinds=NOTE_KINDS, scope=scope, live=not resolved), limit=EXAMINED):
        found += _worded(stores, record, live=not resolved)
    return [pair for pair in _distinct(found) if pair.resolved == resolved]


def _nearest(stores: Sequence[Store], record: Record, *, live: bool) -> list[Record]:
    hits = search(stores, record.body[:READ_CHARACTERS], Selection(kinds=NOTE_KINDS, live=live), COMPARED)
    others = (hit.record for hit in hits if hit.record.id != record.id)
    return [other for other in others if _may_meet(record, other)][:COMPARED]


def _may_meet(one: Record, other: Record) -> bool:
    """Whether two notes can be compared. Notes on different files, rooms or symbols can't."""
    if one.scope != other.scope:
        return one.scope.partition(":")[0] != other.scope.partition(":")[0]
    symbols = NoteMeta.of(one).symbol, NoteMeta.of(other).symbol
    return not all(symbols) or symbols[0] == symbols[1]


def _reason(one: Record, other: Record) -> str | None:
    # Two proposals are alternatives, and neither claims to be true.
    return None if one.kind == other.kind == "idea" else disagreement(one.body, other.body)


def _worded(stores: Sequence[Store], record: Record, *, live: bool) -> list[Contradiction]:
    near = _nearest(stores, record, live=live)
    return [_pair(record, other, reason) for other in near if (reason := _reason(record, other))][:REPORTED]


def _linked(memory: Memory, ends: Sequence[tuple[str, str]]) -> list[Contradiction]:
    wanted = Selection(ids={end for pair in ends for end in pair})
    known = {
        record.id: record for store in memory.refreshed_stores(personal=True) for record in store.find(wanted)
    }
    return [_pair(known[one], known[other], LINKED) for one, other in ends if one in known and other in known]


def _pair(one: Record, other: Record, reason: str) -> Contradiction:
    older, newer = sorted((one, other), key=lambda record: (record.created_at, record.id))
    return Contradiction(newer, older, reason)


def _distinct(pairs: Iterable[Contradiction]) -> list[Contradiction]:
    first: dict[tuple[str, str], Contradiction] = {}
    for pair in pairs:
        first.setdefault((pair.newer.id, pair.older.id), pair)
    return list(first.values())


def _within(record: Record, scope: str | None) -> bool:
    return scope is None or record.scope == scope or (scope.endswith(":") and record.scope.startswith(scope))
