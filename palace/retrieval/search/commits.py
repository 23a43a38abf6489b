"""Past commits whose messages match a query. They use a report's words, and name the files that it took."""

import heapq
import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from palace.index.snapshot import Index
from palace.retrieval.search.bm25 import Scores, TermWeights

MAX_TERMS = 25
SIMILAR_COMMITS = 25
FEW_COMMITS = 5
COMMON_SHARE = 0.15
"""A word in more of the messages than this, such as "fix", says nothing about a commit."""
BODY_TERM_SHARE = 0.4
"""What a term counts for when it is not in the query's title."""


class CommitMatches(NamedTuple):
    terms: list[tuple[float, frozenset[int]]]
    """For each term, its weight and the commits whose messages hold it."""
    scores: dict[int, float]
    """By commit."""
    files: Scores
    """The files of the most similar commits."""


def match_commits(index: Index, whole: TermWeights, title: Mapping[str, int]) -> CommitMatches:
    """`title` has all the title's terms, since a message may use words that no file does."""
    history = index.history
    matches = CommitMatches([], defaultdict(float), defaultdict(float))
    for term in list(dict.fromkeys((*title, *whole)))[:MAX_TERMS] if history.size else ():
        commits = frozenset(history.commits_with(term))
        if 0 < len(commits) <= max(FEW_COMMITS, COMMON_SHARE * history.size):
            weight = math.log(1 + history.size / len(commits)) * (1 if term in title else BODY_TERM_SHARE)
            matches.terms.append((weight, commits))
            for commit in commits:
                matches.scores[commit] += weight
    for commit in heapq.nlargest(SIMILAR_COMMITS, matches.scores, key=lambda c: (matches.scores[c], c)):
        paths = history.files_of(commit)
        for file in filter(None, map(index.catalog.by_path.get, paths)):
            matches.files[file.id] += matches.scores[commit] ** 2 / math.sqrt(len(paths))
    return matches
