"""BM25 keyword search over several stores, in a time that doesn't grow with their size.

Scoring every record that holds a common word would be slow. Instead, each word is looked up for the newest
records that hold it, which for a rare word is all of them, and combinations of the common words are looked up
too. Only the most promising of those records are scored.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from palace.memory.records import Record, Selection
from palace.memory.storage.store import Store
from palace_scanners.terms import terms_of

MAX_TERMS = 24
PROBE = 120
COMBINED_TERMS = 4
SCORED = 40
K1, B = 1.2, 0.5


class Hit(NamedTuple):
    record: Record
    score: float
    coverage: float
    """The share of the query, by weight, that the record holds."""
    similarity: float = 0.0
    """The cosine between its meaning and the query's, where that was measured."""

    @property
    def closeness(self) -> float:
        """The better of the similarity and the coverage, from 0 to 1.

        Other protocols call this similarity.
        """
        return max(self.similarity, self.coverage)


def search(stores: Sequence[Store], text: str, selection: Selection, limit: int) -> list[Hit]:
    """The matching records, best first. There may be more than `limit`, for the caller to rerank."""
    terms = sorted(dict.fromkeys(terms_of(text)), key=len, reverse=True)[:MAX_TERMS]
    sizes = {store: size for store in stores if (size := store.size())}
    depth = max(PROBE, limit)
    probes = {store: {term: store.matching([term], selection, depth) for term in terms} for store in sizes}
    total = sum(sizes.values())
    holders = {term: sum(_holders(s, probes[s][term], sizes[s], depth) for s in sizes) for term in terms}
    weights = {term: math.log(1 + (total - min(n, total) + 0.5) / (n + 0.5)) for term, n in holders.items()}
    found = [
        pair
        for store in sizes
        for pair in store.with_terms(_candidates(store, probes[store], weights, selection, limit))
    ]
    mean_length = sum(len(record.body) for record, _ in found) / max(1, len(found)) or 1.0
    whole = sum(weights.values()) or 1.0
    scored = []
    for record, held in found:
        counts, norm = Counter(held), K1 * (1 - B + B * len(record.body) / mean_length)
        shared = [term for term in terms if term in counts]
        score = sum(weights[term] * counts[term] * (K1 + 1) / (counts[term] + norm) for term in shared)
        scored.append(Hit(record, score, sum(weights[term] for term in shared) / whole))
    return sorted(scored, key=lambda hit: (round(hit.score, 6), hit.record.created_at), reverse=True)


def _holders(store: Store, positions: list[int], size: int, depth: int) -> float:
    """How many records hold a term. For a common term, this is estimated from the newest that hold it."""
    return len(positions) if len(positions) < depth else depth * size / max(depth, store.size(positions[-1]))


def _candidates(
    store: Store, probes: dict[str, list[int]], weights: dict[str, float], selection: Selection, limit: int
) -> list[int]:
    held: defaultdict[int, set[str]] = defaultdict(set)
    for term, positions in probes.items():
        for position in positions:
            held[position].add(term)
    present = sorted((term for term in probes if probes[term]), key=lambda term: -weights[term])
    common = [term for term in present if len(probes[term]) >= max(PROBE, limit)]
    groups: set[tuple[str, ...]] = {
        (rare, term) for rare in present[:1] for term in common[:COMBINED_TERMS] if term != rare
    }
    groups.update(combinations(common[:COMBINED_TERMS], 2))
    if common:
        groups.update(tuple(present[:count]) for count in (3, 4, 6, len(present)) if len(present) > 2)
    for group in groups:
        for position in store.matching(group, selection, max(SCORED, limit)):
            held[position].update(group)
    return heapq.nlargest(
        max(SCORED, 2 * limit), held, key=lambda p: (round(sum(weights[t] for t in held[p]), 6), p)
    )
