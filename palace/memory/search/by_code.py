"""Finds notes through the code that they are about: its path, its symbol, and the words in it.

All of this is read from the anchors when a search runs, so it needs nothing in the keyword index.
"""

import math
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from cachetools import LRUCache

from palace.memory.anchors.anchor import Anchor
from palace.memory.records import ABOUT, Link, Selection
from palace.memory.search.keywords import K1, SCORED, B, Hit
from palace.memory.storage.store import Store
from palace_scanners.terms import terms_of

MAX_ANCHORS = 1000
"""Only the newest anchors are read. An older note is still found by the path and symbol that it was given."""
TEXT_WEIGHT = 0.5
"""What a word in the code is worth, beside one in the note or in the code's name."""
MIN_TEXT_TERMS = 2
"""Code holds many words, so a single one in common is no match."""

_texts: LRUCache[tuple[str, str, str], Counter[str]] = LRUCache(4 * MAX_ANCHORS)
_lock = threading.Lock()


class CodeSearch:
    def __init__(self, stores: Sequence[Store], renamed: Mapping[str, str], *, reads_code: bool) -> None:
        """`renamed` gives the present names of some notes' code, by the note's id.

        Without `reads_code` only names count, since a match would reveal what the code says.
        """
        self._names: dict[tuple[Store, str], frozenset[str]] = {}
        self._texts: dict[tuple[Store, str], Counter[str]] = {}
        for store in stores:
            links = store.links(relation=ABOUT, limit=MAX_ANCHORS, brief=True)
            named = [(link.source, f"{link.target} {link.symbol}") for link in links]
            for source, names in (*named, *renamed.items()):
                self._names[store, source] = self._names.get((store, source), frozenset()) | _terms(names)
            if reads_code:
                self._texts |= {(store, source): text for source, text in _texts_of(store, links).items()}

    def hits(self, text: str, selection: Selection) -> list[Hit]:
        """The selected notes whose code matches, scored by BM25 like the notes' own words."""
        terms, nothing = _terms(text), Counter[str]()
        shared = {
            key: (terms & names, terms & self._texts.get(key, nothing).keys())
            for key, names in self._names.items()
        }
        holders = Counter(term for in_name, in_text in shared.values() for term in in_name | in_text)
        weights = {t: math.log(1 + (len(shared) - holders[t] + 0.5) / (holders[t] + 0.5)) for t in terms}
        mean_length = sum(map(len, self._texts.values())) / max(1, len(self._texts)) or 1.0
        scores: dict[Store, dict[str, tuple[float, float]]] = {}
        for (store, source), (in_name, in_text) in shared.items():
            if in_name or len(in_text) >= MIN_TEXT_TERMS:
                counts = self._texts.get((store, source), nothing)
                norm = K1 * (1 - B + B * len(counts) / mean_length)
                by_name = sum(weights[term] for term in in_name)
                by_text = sum(weights[t] * counts[t] * (K1 + 1) / (counts[t] + norm) for t in in_text)
                covered = by_name + TEXT_WEIGHT * sum(weights[term] for term in in_text - in_name)
                score = max(by_name, TEXT_WEIGHT * by_text)
                scores.setdefault(store, {})[source] = score, covered / sum(weights.values())
        return [hit for store, scored in scores.items() for hit in _best(store, scored, selection)]


def _best(store: Store, scored: dict[str, tuple[float, float]], selection: Selection) -> list[Hit]:
    ids = sorted(scored.keys() if selection.ids is None else scored.keys() & set(selection.ids))
    ids.sort(key=lambda record_id: -scored[record_id][0])
    hits: list[Hit] = []
    for start in range(0, len(ids), SCORED):
        records = store.find(replace(selection, ids=ids[start : start + SCORED]))
        hits += [Hit(record, *scored[record.id]) for record in records]
        if len(hits) >= SCORED:
            break
    return hits


@lru_cache(maxsize=4 * MAX_ANCHORS)
def _terms(text: str) -> frozenset[str]:
    return frozenset(terms_of(text))


def _texts_of(store: Store, links: list[Link]) -> dict[str, Counter[str]]:
    """The words of each note's symbol. Snapshots are bulky, so each is read from the store only once.

    A whole file's snapshot is left out, as its first lines say little about a note.
    """
    keys = {link.source: (link.target, link.symbol, link.hash) for link in links if link.symbol}
    with _lock:
        known = {key: _texts[key] for key in keys.values() if key in _texts}
    if missing := {key: source for source, key in keys.items() if key not in known}:
        for link in store.links(sources=list(missing.values()), relation=ABOUT):
            known[link.target, link.symbol, link.hash] = Counter(terms_of(Anchor.from_link(link).snapshot))
        with _lock:
            _texts.update(known)
    return {source: known[key] for source, key in keys.items() if key in known}
