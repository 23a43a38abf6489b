"""A search from start to end."""

from typing import NamedTuple

from palace.index.snapshot import Index
from palace.retrieval.query import Query
from palace.retrieval.search.candidates import Candidates, FileFilter, select_candidates
from palace.retrieval.search.explanation import Reasons
from palace.retrieval.search.lookup import look_up
from palace.retrieval.search.ranker import Hit, measure, rank


class Ranking(NamedTuple):
    candidates: Candidates
    hits: list[Hit]
    """Best first."""
    reasons: Reasons


def search(index: Index, query: Query, *, limit: int = 0, keep: FileFilter | None = None) -> Ranking:
    lookup = look_up(index, query)
    candidates = select_candidates(lookup, limit, keep)
    features = measure(candidates)
    hits = rank(candidates, features)
    return Ranking(candidates, hits, Reasons(candidates))
