"""What git's history says about a file. Without history, every value is zero."""

import math

from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.registry import feature

SIMILAR = "changed by similar commits"
RECENT_COMMITS = 300


@feature(SIMILAR)
def similar_commits(candidates: Candidates) -> Scores:
    return {file_id: math.sqrt(score) for file_id, score in candidates.lookup.commits.files.items()}


@feature(SIMILAR)
def best_commit(candidates: Candidates) -> Scores:
    """The file's own commit that matches best. One that changed many files counts for less."""
    history, scores = candidates.index.history, candidates.lookup.commits.scores
    return {
        file.id: max(
            (
                scores[c] / history.file_count(c) ** 0.25
                for c in scores.keys() & history.commits_of(file.path)
            ),
            default=0.0,
        )
        for file in candidates.files
    }


@feature(SIMILAR)
def past_messages(candidates: Candidates) -> Scores:
    """BM25 of the query against all the messages of a file's commits."""
    history, scores = candidates.index.history, {}
    for file in candidates.files:
        own = history.commits_of(file.path)
        damping = 0.6 + len(own) / 60
        counts = (
            (weight, sum(history.file_count(c) ** -0.5 for c in sorted(commits.intersection(own))))
            for weight, commits in candidates.lookup.commits.terms
        )
        scores[file.id] = sum(weight * count / (count + damping) for weight, count in counts)
    return scores


@feature(scaled=False)
def recent_churn(candidates: Candidates) -> Scores:
    """A commit counts for less the more commits have followed it."""
    history = candidates.index.history
    newest = ((file.id, sorted(history.commits_of(file.path))[-20:]) for file in candidates.files)
    return {
        file_id: math.log1p(sum(math.exp(-history.age(commit) / RECENT_COMMITS) for commit in commits)) / 2
        for file_id, commits in newest
    }
