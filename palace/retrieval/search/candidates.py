"""The second stage of a search: choose the few dozen files that are worth measuring."""

import bisect
import functools
import heapq
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from palace.index.postings import Field
from palace.index.roles import Role
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.query import Query
from palace.retrieval.search.bm25 import ChunkScores, Scores
from palace.retrieval.search.guesses import Guess
from palace.retrieval.search.lookup import Lookup
from palace.retrieval.search.quotes import quoted, runs_of
from palace.retrieval.search.weights import weights_for

SOURCE_CANDIDATES = 40
OTHER_CANDIDATES = 14
"""Tests and docs have places of their own, so that they can't crowd the source out."""
TOP_CHUNKS = 40

FileFilter = Callable[[FileEntry], bool]


@dataclass(frozen=True)
class Candidates:
    """The files that the ranker will order, and the measurements that several features share."""

    lookup: Lookup
    files: list[FileEntry]
    first_pass: Scores
    chunk_scores: dict[int, ChunkScores]
    keeps: FileFilter
    """Whether a file is within the part of the repository that was searched."""

    @property
    def index(self) -> Index:
        return self.lookup.index

    @property
    def query(self) -> Query:
        return self.lookup.query

    def leaders(self, role: Role) -> list[FileEntry]:
        """The candidates of one kind, best first by their text alone."""
        return [file for file in self._by_text if file.role == role]

    @functools.cached_property
    def best_chunks(self) -> list[Scores]:
        """Each candidate's best chunk score: for the whole text, and for the title."""
        return [
            {
                file_id: max(scores[part].values(), default=0.0)
                for file_id, scores in self.chunk_scores.items()
            }
            for part in (0, 1)
        ]

    @functools.cached_property
    def _by_text(self) -> list[FileEntry]:
        best = self.best_chunks[0]
        scale = weights_for("candidates", self.query)["best_chunk"] / (max(best.values(), default=0.0) or 1.0)
        return sorted(self.files, key=lambda f: -round(self.first_pass[f.id] + scale * best[f.id], 6))

    @functools.cached_property
    def top_chunks(self) -> list[tuple[FileEntry, int]]:
        """The best chunks in the source, each as its file and position."""
        chunks = (
            (round(score, 6), file.path, position)
            for file in self.files
            if file.role in (Role.SOURCE, self.query.asks_for)
            for position, score in self.chunk_scores[file.id][0].items()
        )
        by_path = self.index.catalog.by_path
        return [(by_path[path], position) for _, path, position in heapq.nlargest(TOP_CHUNKS, chunks)]

    @functools.cached_property
    def quotes(self) -> dict[tuple[int, int], float]:
        """How much of the query each of the top chunks holds word for word."""
        if not (runs := set(runs_of(self.query.report))):
            return {}
        return quoted(
            runs, {(f.id, position): self.chunk_text(f, position) for f, position in self.top_chunks}
        )

    @functools.cached_property
    def rarities(self) -> dict[Guess, float]:
        """For each guess that a candidate holds: 1 if only one source file holds it, and less for more."""
        sources = self.lookup.scorer.corpus.source_ids
        holding = {guess: {f.id for f in self.files if guess.lines_in(f)} for guess in self.lookup.guesses}
        return {
            guess: max(1, len(sources & (files if guess.is_phrase else files | guess.holders))) ** -0.5
            for guess, files in holding.items()
            if files
        }

    def guesses_by_chunk(self, file: FileEntry) -> dict[int, dict[Guess, list[int]]]:
        """For each chunk of a file, the guesses that it holds and their lines."""
        found: dict[int, dict[Guess, list[int]]] = {}
        for guess in self.rarities:
            for line in guess.lines_in(file):
                found.setdefault(self.chunk_at(file, line), {}).setdefault(guess, []).append(line)
        return found

    def score_chunks(self, files: list[FileEntry]) -> None:
        """Add to `chunk_scores` the files that an answer shows although they were not candidates."""
        lookup, new = self.lookup, [file for file in files if file.id not in self.chunk_scores]
        self.chunk_scores.update(lookup.scorer.chunks(new, lookup.weights, lookup.title_weights))

    def chunk_at(self, file: FileEntry, line: int) -> int:
        """The position of the chunk that holds a line, or of the one before a blank line."""
        chunks = self.lookup.scorer.chunk_terms(file).chunks
        return max(0, bisect.bisect_right(chunks, line, key=lambda chunk: chunk.start_line) - 1)

    def chunk_text(self, file: FileEntry, position: int) -> str:
        chunk = self.lookup.scorer.chunk_terms(file).chunks[position]
        return "\n".join(self.index.lines(file)[chunk.start_line - 1 : chunk.end_line])


def select_candidates(lookup: Lookup, keep: FileFilter | None = None) -> Candidates:
    keep = keep or (lambda _: True)
    first_pass = _first_pass(lookup)
    files = _best_files(lookup, first_pass, keep)
    chunk_scores = lookup.scorer.chunks(files, lookup.weights, lookup.title_weights)
    return Candidates(lookup, files, first_pass, chunk_scores, keep)


def _first_pass(lookup: Lookup) -> Scores:
    """A rough score for every file that holds any of the query's terms."""
    weights = weights_for("candidates", lookup.query)
    whole, title = lookup.whole[Field.BODY], lookup.title[Field.BODY]
    # These two cover most of a repository, and for a one-line query they are the same, so one pass does.
    scale = (weights["text"] + weights["title"] * (title is whole)) / (
        max(whole.values(), default=0.0) or 1.0
    )
    total: Scores = defaultdict(float, zip(whole, map(scale.__mul__, whole.values()), strict=True))
    parts = {} if title is whole else {"title": title}
    parts["path"] = lookup.title[Field.PATH]
    parts["symbol_names"] = lookup.title[Field.NAMES]
    parts["defines"] = lookup.defined.scores
    parts["guessed"] = _holding_guesses(lookup)
    parts["similar_commits"] = lookup.commits.files
    for name, scores in parts.items():
        scale = weights[name] / (max(scores.values(), default=0.0) or 1.0)
        for file_id, score in scores.items():
            total[file_id] += scale * score
    for file_id in (*lookup.named_paths, *lookup.named_modules, *lookup.defined_members.scores):
        total[file_id] += weights["named"]
    for handler in lookup.handlers:
        total[handler.file.id] = max(total.values(), default=0.0) + weights["named"]
    return total


def _holding_guesses(lookup: Lookup) -> Scores:
    scores: Scores = defaultdict(float)
    for guess in lookup.guesses:
        for holders in (guess.holders, guess.in_paths, guess.in_symbols):
            for file_id in holders:
                scores[file_id] += len(holders) ** -0.5
    return scores


def _best_files(lookup: Lookup, scores: Scores, keep: FileFilter) -> list[FileEntry]:
    catalog = lookup.index.catalog
    favoured = (Role.SOURCE, lookup.query.asks_for)
    places = (SOURCE_CANDIDATES, OTHER_CANDIDATES)
    groups: tuple[list[tuple[float, str]], ...] = ([], [])
    floors = [-1.0, -1.0]
    # Files that tie for the last place are all gathered, so that paths decide and not ids.
    for file_id in sorted(scores, key=scores.__getitem__, reverse=True):
        score, file = scores[file_id], catalog.by_id[file_id]
        if score < min(floors):
            break
        group = file.role not in favoured
        if score >= floors[group] and keep(file):
            groups[group].append((score, file.path))
            if len(groups[group]) == places[group]:
                floors[group] = score
    best = [
        pair for count, pairs in zip(places, groups, strict=True) for pair in heapq.nlargest(count, pairs)
    ]
    return [catalog.by_path[path] for _, path in sorted(best, reverse=True)]
