"""What the index knows about one query. Signals are computed from this."""

import functools
import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable

from palace.index.postings import Field
from palace.index.roles import Role
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.query import Query
from palace.retrieval.search.bm25 import Scores, TextScorer
from palace.retrieval.search.quotes import quoted, runs_of

SOURCE_CANDIDATES = 40
OTHER_CANDIDATES = 14
"""Tests and docs have places of their own, so that they can't crowd the source out."""
TOP_CHUNKS = 40
BEST_CHUNK_WEIGHT = 2.0
MAX_NAMES = 200
MAX_NAMESAKES = 3
"""A path in the query that fits more files than this names none of them."""


class Candidates:
    def __init__(
        self, index: Index, query: Query, *, limit: int = 0, keep: Callable[[FileEntry], bool] | None = None
    ) -> None:
        self.index, self.query = index, query
        self.files = index.catalog.by_id
        self.keeps = keep or (lambda _: True)
        self.scorer = scorer = TextScorer(index)
        self.weights = scorer.heaviest(query.terms)
        one_line = query.title_terms == query.terms
        self.title_weights = self.weights if one_line else scorer.heaviest(query.title_terms)
        self.whole = {
            field: scorer.files(field, self.weights, query.terms) for field in (Field.BODY, Field.PATH)
        }
        self.title = {
            field: self.whole[field]
            if one_line and field in self.whole
            else scorer.files(field, self.title_weights, query.title_terms)
            for field in (Field.BODY, Field.PATH, Field.NAMES)
        }
        self.first_pass = self._first_pass()
        self.candidates = self._candidates(limit, keep)
        self.chunks = scorer.chunks(self.candidates, self.weights, self.title_weights)

    def title_share(self, terms: frozenset[str]) -> float:
        """How much of the title these terms are, rare words counting most."""
        weights = self.title_weights
        shared = terms.intersection(weights)
        return math.fsum(weights[term] for term in shared) / sum(weights.values()) if shared else 0.0

    def _first_pass(self) -> Scores:
        whole, title = self.whole[Field.BODY], self.title[Field.BODY]
        # These two cover most of a repository, and for a one-line query they are the same.
        scale = (1.0 + 0.7 * (title is whole)) / (max(whole.values(), default=0.0) or 1.0)
        total: Scores = defaultdict(float, zip(whole, map(scale.__mul__, whole.values()), strict=True))
        parts = [] if title is whole else [(title, 0.7)]
        parts += [(self.title[Field.PATH], 0.4), (self.title[Field.NAMES], 0.4), (self.defined[0], 0.4)]
        for scores, weight in parts:
            scale = weight / (max(scores.values(), default=0.0) or 1.0)
            for file_id, score in scores.items():
                total[file_id] += scale * score
        for file_id in (*self.named_paths, *self.named_modules, *self.defined_members[0]):
            total[file_id] += 1.0
        return total

    def _candidates(self, limit: int, keep: Callable[[FileEntry], bool] | None) -> list[FileEntry]:
        files, scores = self.files, self.first_pass
        favoured = (Role.SOURCE, self.query.asks_for)
        places = (max(SOURCE_CANDIDATES, limit), max(OTHER_CANDIDATES, limit))
        groups: tuple[list[tuple[float, str]], ...] = ([], [])
        floors = [-1.0, -1.0]
        # Files that tie for the last place are all gathered, so that paths decide and not ids.
        for file_id in sorted(scores, key=scores.__getitem__, reverse=True):
            score, file = scores[file_id], files[file_id]
            if score < min(floors):
                break
            group = file.role not in favoured
            if score >= floors[group] and (keep is None or keep(file)):
                groups[group].append((score, file.path))
                if len(groups[group]) == places[group]:
                    floors[group] = score
        best = [
            pair for count, pairs in zip(places, groups, strict=True) for pair in heapq.nlargest(count, pairs)
        ]
        return [self.index.catalog.by_path[path] for _, path in sorted(best, reverse=True)]

    def leaders(self, role: Role) -> list[FileEntry]:
        """The candidates of one kind, best first by their text alone."""
        return [file for file in self._by_text if file.role == role]

    @functools.cached_property
    def best_chunks(self) -> list[Scores]:
        """Each candidate's best chunk score: for the whole text, and for the title."""
        return [
            {file_id: max(scores[part].values(), default=0.0) for file_id, scores in self.chunks.items()}
            for part in (0, 1)
        ]

    @functools.cached_property
    def _by_text(self) -> list[FileEntry]:
        best = self.best_chunks[0]
        scale = BEST_CHUNK_WEIGHT / (max(best.values(), default=0.0) or 1.0)
        return sorted(self.candidates, key=lambda f: -round(self.first_pass[f.id] + scale * best[f.id], 6))

    @functools.cached_property
    def top_chunks(self) -> list[tuple[FileEntry, int]]:
        """The best chunks in the source, each as its file and position."""
        chunks = (
            (round(score, 6), file.path, position)
            for file in self.candidates
            if file.role in (Role.SOURCE, self.query.asks_for)
            for position, score in self.chunks[file.id][0].items()
        )
        by_path = self.index.catalog.by_path
        return [(by_path[path], position) for _, path, position in heapq.nlargest(TOP_CHUNKS, chunks)]

    @functools.cached_property
    def quotes(self) -> dict[tuple[int, int], float]:
        """How much of the query each of the top chunks holds word for word."""
        if not (runs := set(runs_of(self.query.text))):
            return {}
        return quoted(
            runs, {(f.id, position): self.chunk_text(f, position) for f, position in self.top_chunks}
        )

    def chunk_text(self, file: FileEntry, position: int) -> str:
        chunk = self.scorer.chunk_terms(file).chunks[position]
        return "\n".join(self.index.lines(file)[chunk.start_line - 1 : chunk.end_line])

    @functools.cached_property
    def defined(self) -> tuple[Scores, dict[int, str]]:
        return self.definers(self.query.identifiers)

    @functools.cached_property
    def defined_members(self) -> tuple[Scores, dict[int, str]]:
        return self.definers(self.query.members)

    def definers(self, names: dict[str, str]) -> tuple[Scores, dict[int, str]]:
        """Files that define these names, scored by the names' rarity, and each file's rarest name."""
        scores: Scores = defaultdict(float)
        rarest: dict[int, str] = {}
        found = [(self.scorer.postings(Field.DEFINES, name), names[name]) for name in list(names)[:MAX_NAMES]]
        for files, spelling in sorted(found, key=lambda pair: len(pair[0])):
            for file_id in files:
                scores[file_id] += len(files) ** -0.5
                rarest.setdefault(file_id, spelling)
        return scores, rarest

    @functools.cached_property
    def named_paths(self) -> Scores:
        return self._located(self.query.paths)

    @functools.cached_property
    def named_modules(self) -> Scores:
        """`a.b.c.Thing` names a/b/c, the longest prefix that is a file."""
        scores: Scores = {}
        for parts in self.query.dotted_names[:MAX_NAMES]:
            for length in range(len(parts), 1, -1):
                if found := self.index.catalog.modules_ending(parts[:length]):
                    scores.update({file.id: 1 / len(found) for file in found})
                    break
        return scores

    def locate(self, path: str) -> list[FileEntry]:
        """The files that share the longest ending with a path, which may be from another machine."""
        parts = path.split("/")
        namesakes = self.index.catalog.by_name.get(parts[-1], [])
        for start in range(len(parts)):
            ending = "/" + "/".join(parts[start:])
            if found := [file for file in namesakes if f"/{file.path}".endswith(ending)]:
                whole = start < len(parts) - 1 or len(parts) == 1 or found[0].path == parts[-1]
                return found if whole and len(found) <= MAX_NAMESAKES else []
        return []

    def _located(self, paths: Iterable[str]) -> Scores:
        scores: Scores = {}
        for found in map(self.locate, list(paths)[:MAX_NAMES]):
            scores.update({file.id: max(1 / len(found), scores.get(file.id, 0)) for file in found})
        return scores
