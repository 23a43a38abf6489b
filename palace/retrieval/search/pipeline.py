"""A search from start to end."""

from typing import NamedTuple

from palace.index.snapshot import Index
from palace.retrieval.query import Query
from palace.retrieval.search.candidates import Candidates, FileFilter, select_candidates
from palace.retrieval.search.explanation import Reasons
from palace.retrieval.search.lookup import look_up
from palace.retrieval.search.ranker import Hit, measure, rank, runners_up


class Ranking(NamedTuple):
    candidates: Candidates
    hits: list[Hit]
    """Best first."""
    reasons: Reasons

    @property
    def total(self) -> int:
        """How many files match at all."""
        by_id = self.candidates.index.catalog.by_id
        return sum(self.candidates.keeps(by_id[file_id]) for file_id in self.candidates.first_pass)


def search(index: Index, query: Query, *, limit: int = 0, keep: FileFilter | None = None) -> Ranking:
    """Rank at least `limit` files, if so many match. The order is the same for any limit."""
    lookup = look_up(index, query)
    candidates = select_candidates(lookup, keep)
    features = measure(candidates)
    hits = rank(candidates, features)
    hits += runners_up(candidates, hits, limit - len(hits))
    return Ranking(candidates, hits, Reasons(candidates))
