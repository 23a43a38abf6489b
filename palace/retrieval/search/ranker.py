"""The last stage of a search: measure each feature, and add the values up with the committed weights."""

import heapq
from dataclasses import dataclass

from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features import FILE_FEATURES
from palace.retrieval.search.weights import weights_for

MAX_SCALED = 2.0
"""A test or a doc may match better than any source file, but only this much of that counts."""

HANDLES_REQUEST = "handles_request"
HANDLER_LEAD = 2.0


@dataclass(frozen=True)
class Hit:
    file: FileEntry
    score: float
    shares: dict[str, float]
    """What each feature added."""

    def rounded_shares(self) -> dict[str, float]:
        """The largest first, without those that round to nothing."""
        ordered = sorted(self.shares.items(), key=lambda pair: -abs(pair[1]))
        return {name: rounded for name, share in ordered if (rounded := round(share, 2))}


def measure(candidates: Candidates) -> dict[str, list[float]]:
    """Each feature's value for each candidate."""
    yardstick = [f for f in candidates.files if f.role in (Role.SOURCE, candidates.query.asks_for)]
    columns = {}
    for feature in FILE_FEATURES:
        scores = feature.measure(candidates)
        values = [scores.get(file.id, 0.0) for file in candidates.files]
        if feature.scaled and any(values):
            best = max((scores.get(file.id, 0.0) for file in yardstick), default=0.0)
            best = max(best, max(values) / MAX_SCALED)
            values = [value / best for value in values]
        columns[feature.name] = values
    return columns


def rank(candidates: Candidates, columns: dict[str, list[float]]) -> list[Hit]:
    weights = weights_for("files", candidates.query)
    hits = []
    for position, file in enumerate(candidates.files):
        shares = {
            name: weights[name] * column[position] for name, column in columns.items() if column[position]
        }
        hits.append(Hit(file, sum(shares.values()), shares))
    if candidates.lookup.handlers and not candidates.lookup.frames:
        hits = [_with_handler_first(candidates, hit, max(each.score for each in hits)) for hit in hits]
    return sorted(hits, key=lambda hit: (-round(hit.score, 6), hit.file.path))


def _with_handler_first(candidates: Candidates, hit: Hit, best: float) -> Hit:
    """A request names its handler exactly, so no weight is fitted for it. A stack trace says more, though."""
    if not candidates.lookup.handlers_in(hit.file):
        return hit
    return Hit(hit.file, best + HANDLER_LEAD, hit.shares | {HANDLES_REQUEST: best + HANDLER_LEAD - hit.score})


def runners_up(candidates: Candidates, hits: list[Hit], count: int) -> list[Hit]:
    """The best files that were not candidates, in the order of the first pass and below all the hits."""
    if count <= 0 or not hits:
        return []
    by_id, rough = candidates.index.catalog.by_id, candidates.first_pass
    ranked = {hit.file.id for hit in hits}
    rest = [by_id[file_id] for file_id in rough if file_id not in ranked and candidates.keeps(by_id[file_id])]
    best = heapq.nsmallest(count, rest, key=lambda f: (f.role != Role.SOURCE, -round(rough[f.id], 6), f.path))
    candidates.score_chunks(best)
    return [Hit(file, hits[-1].score, {}) for file in best]
