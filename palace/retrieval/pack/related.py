"""The chance that each file is part of the change, for changes that take several files.

The ranker judges each file by the query alone. The second file of a fix often matches the query badly,
but imports the first, shares its name or has changed with it before. So this step adds the neighbours of the
best files, and weighs every file's ties to them.
"""

import heapq
import math
from collections import defaultdict
from typing import NamedTuple

from palace.index.postings import Field
from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.search.name_terms import stem_of, subject_terms
from palace.retrieval.search.pipeline import Ranking
from palace.retrieval.search.weights import probability, softmax, weights_for
from palace_scanners.terms import terms_of

LEADERS = 4
NEIGHBOURS = 8
"""How many files each kind of tie may add for one leader."""
LOWEST_SCORE = -12.0
"""The log of the chance that is assumed for a file that the ranker never saw."""

TIES = {
    "changes_with": "often changes with {}",
    "same_name": "the other half of {}",
    "imported": "imported by {}",
    "imports": "imports {}",
    "mentions": "mentions {}",
    "similar_name": "named like {}",
    "same_folder": "beside {}",
}


class RelatedFile(NamedTuple):
    chance: float
    score: float
    """The log of the chance that the ranker gave it."""
    tie: str
    """Its strongest tie to one of the best files, in words."""


class FileTies:
    """The ranked files and their neighbours, each with the values that the weights apply to."""

    def __init__(self, ranking: Ranking) -> None:
        self._candidates = candidates = ranking.candidates
        hits = [hit for hit in ranking.hits if hit.file.role != Role.GENERATED]
        chances = dict(zip((hit.file for hit in hits), softmax(hit.score for hit in hits), strict=True))
        self.leaders = dict(list(chances.items())[:LEADERS])
        self.ties = {leader: self._ties_of(leader) for leader in self.leaders}
        neighbours = [
            file for ties in self.ties.values() for tied in ties.values() for file in self._best(tied)
        ]
        best = max(candidates.first_pass.values(), default=0.0) or 1.0
        self.values: dict[FileEntry, dict[str, float]] = {}
        for file in dict.fromkeys([*chances, *neighbours]):
            chance = chances.get(file, 0.0)
            self.values[file] = {
                "bias": 1.0,
                "score": max(LOWEST_SCORE, math.log(chance or math.exp(LOWEST_SCORE))) / 2,
                "chance": chance,
                "is_neighbour": file not in chances,
                "first_pass": candidates.first_pass.get(file.id, 0.0) / best,
                "churn": math.log1p(len(candidates.index.history.commits_of(file.path))) / 3,
                "size": math.log1p(file.body_length) / 4,
                "guesses": sum(r for guess, r in candidates.rarities.items() if file.id in guess.holders),
                **{tie: sum(self._strengths(file, tie).values()) for tie in TIES},
            }

    def strongest_tie(self, file: FileEntry, weights: dict[str, float]) -> str:
        ties = [
            (weights[tie] * strength, words.format(leader.path.rpartition("/")[2]))
            for tie, words in TIES.items()
            for leader, strength in self._strengths(file, tie).items()
        ]
        return max(ties)[1] if ties else ""

    def _strengths(self, file: FileEntry, tie: str) -> dict[FileEntry, float]:
        return {
            leader: math.sqrt(chance) * strength
            for leader, chance in self.leaders.items()
            if leader != file and (strength := self.ties[leader][tie].get(file.id))
        }

    def _best(self, tied: dict[int, float]) -> list[FileEntry]:
        by_id, rough = self._candidates.index.catalog.by_id, self._candidates.first_pass
        files = (by_id[file_id] for file_id in tied.keys() & self._candidates.lookup.scorer.corpus.source_ids)
        return heapq.nlargest(
            NEIGHBOURS,
            filter(self._candidates.keeps, files),
            key=lambda file: (round(tied[file.id] * (0.5 + rough.get(file.id, 0.0)), 6), file.path),
        )

    def _ties_of(self, leader: FileEntry) -> dict[str, dict[int, float]]:
        index, scorer = self._candidates.index, self._candidates.lookup.scorer
        by_id, by_path, stem = index.catalog.by_id, index.catalog.by_path, stem_of(leader.path)
        commits = len(index.history.commits_of(leader.path))
        subject = subject_terms(leader.path)
        shared: dict[int, float] = defaultdict(float)
        for term in sorted(subject):
            for file_id in scorer.postings(Field.PATH, term).keys() & scorer.corpus.source_ids:
                if term in (theirs := subject_terms(by_id[file_id].path)):
                    shared[file_id] += 1 / len(subject | theirs)
        folder = leader.path.rpartition("/")[0]
        mentioning = {i for term in terms_of(stem)[-1:] for i in scorer.postings(Field.BODY, term)}
        return {
            "changes_with": {
                by_path[path].id: math.sqrt(count / (commits + 2))
                for path, count in index.history.changed_with(leader.path)
                if path in by_path
            },
            "same_name": _shared_among(
                [i for i in shared if stem_of(by_id[i].path) == stem and i != leader.id]
            ),
            "imported": _shared_among([file.id for file in index.imports(leader)]),
            "imports": _shared_among([file.id for file in index.importers(leader)]),
            "mentions": _shared_among(list(mentioning & scorer.corpus.source_ids)),
            "similar_name": shared,
            "same_folder": _shared_among(scorer.corpus.sources_by_folder.get(folder, [])),
        }


def related_files(ties: FileTies, ranking: Ranking) -> dict[FileEntry, RelatedFile]:
    """Likeliest first."""
    weights = weights_for("related_files", ranking.candidates.query)
    related = {
        file: RelatedFile(
            probability(weights, values), 2 * values["score"], ties.strongest_tie(file, weights)
        )
        for file, values in ties.values.items()
    }
    return dict(sorted(related.items(), key=lambda item: (-round(item[1].chance, 9), item[0].path)))


def _shared_among(file_ids: list[int]) -> dict[int, float]:
    """A tie is weaker the more files have it."""
    return dict.fromkeys(file_ids, len(file_ids) ** -0.3) if file_ids else {}
