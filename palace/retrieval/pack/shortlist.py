"""The chunks of the likeliest files that are worth measuring."""

import functools
import heapq
import math
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from palace.index.postings import Field, key_of
from palace.index.snapshot import FileEntry
from palace.retrieval.pack.related import RelatedFile
from palace.retrieval.query import Frame
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.guesses import Guess
from palace.retrieval.search.weights import weights_for
from palace_scanners.chunks import Chunk
from palace_scanners.facts import NO_SYMBOL, TYPE_KINDS, Symbol
from palace_scanners.terms import split_words, terms_of

MAX_FILES, MAX_CHUNKS, CHUNKS_PER_FILE = 26, 260, 3
LEADING_CHUNKS = 5
WHOLE, TITLE = 0, 1


class FileChunk(NamedTuple):
    file: FileEntry
    position: int
    chunk: Chunk
    symbol: Symbol | None

    @property
    def name(self) -> str:
        return self.symbol.qualified if self.symbol else ""


def chunks_in(candidates: Candidates, file: FileEntry) -> list[FileChunk]:
    symbols, chunks = candidates.index.symbols(file), candidates.lookup.scorer.chunk_terms(file).chunks
    return [
        FileChunk(file, position, chunk, symbols[chunk.symbol] if chunk.symbol != NO_SYMBOL else None)
        for position, chunk in enumerate(chunks)
    ]


def chunk_holding(candidates: Candidates, file: FileEntry, line: int) -> FileChunk:
    position = candidates.chunk_at(file, line)
    chunk = candidates.lookup.scorer.chunk_terms(file).chunks[position]
    symbol = candidates.index.symbols(file)[chunk.symbol] if chunk.symbol != NO_SYMBOL else None
    return FileChunk(file, position, chunk, symbol)


class Shortlist:
    """The chunks, roughly the best first, and the measurements that their features share."""

    def __init__(self, candidates: Candidates, related: dict[FileEntry, RelatedFile]) -> None:
        self.candidates, self.query = candidates, candidates.query
        self.files = dict(islice(related.items(), MAX_FILES))
        candidates.score_chunks(list(self.files))
        self._best_in_file = [
            {
                file.id: max(candidates.chunk_scores[file.id][part].values(), default=0.0)
                for file in self.files
            }
            for part in (WHOLE, TITLE)
        ]
        self._best = [max(best.values(), default=0.0) or 1.0 for best in self._best_in_file]
        self._guesses = {file.id: candidates.guesses_by_chunk(file) for file in self.files}
        weights = weights_for("leading_chunks", self.query)
        by_file = [
            sorted(
                ((self._rough_score(found, weights), found) for found in chunks),
                key=lambda pair: -pair[0],
            )
            for chunks in (_without_preamble(candidates, file) for file in self.files)
        ]
        # Each file keeps its best few, so that a lead can be given for it.
        kept = [pair for pairs in by_file for pair in pairs[:CHUNKS_PER_FILE]]
        others = [pair for pairs in by_file for pair in pairs[CHUNKS_PER_FILE:]]
        kept += heapq.nlargest(MAX_CHUNKS - len(kept), others, key=lambda pair: pair[0])
        self.chunks = [found for _, found in sorted(kept, key=lambda pair: -pair[0])]
        self.leaders = self.chunks[:LEADING_CHUNKS]

    def _rough_score(self, found: FileChunk, weights: dict[str, float]) -> float:
        """This chooses the shortlist and its leaders, before all the features are measured."""
        score = (
            weights["file_chance"] * math.log(max(self.files[found.file].chance, 1e-6))
            + weights["text"] * self.match(found, WHOLE)
            + weights["title_text"] * self.match(found, TITLE)
            + weights["is_named"] * bool(found.symbol and found.symbol.name.lower() in self.query.identifiers)
            + weights["rare_guesses"] * sum(self.candidates.rarities[g] ** 0.5 for g in self.guesses(found))
            + weights["length"] * math.log1p(found.chunk.end_line - found.chunk.start_line) / 4
        )
        return round(score, 6)

    def guesses(self, found: FileChunk) -> dict[Guess, list[int]]:
        return self._guesses[found.file.id].get(found.position, {})

    def match(self, found: FileChunk, part: int, offset: int = 0) -> float:
        """As a share of the best chunk's."""
        return (
            self.candidates.chunk_scores[found.file.id][part].get(found.position + offset, 0.0)
            / self._best[part]
        )

    def match_in_file(self, found: FileChunk, part: int) -> float:
        best = self._best_in_file[part][found.file.id]
        return self.match(found, part) * self._best[part] / best if best else 0.0

    @functools.cached_property
    def used_words(self) -> dict[str, float]:
        """The words in the leading chunks, worth more the better the chunk."""

        used: dict[str, float] = {}
        for rank, leader in enumerate(self.leaders, 1):
            for word in _words(self.candidates.chunk_text(leader.file, leader.position)):
                if not leader.symbol or word != leader.symbol.name:
                    used.setdefault(word, 1 / math.sqrt(rank))
        return used

    @functools.cached_property
    def type_matches(self) -> dict[tuple[int, int], float]:
        """By file and type: the best match in the type or in one of its members."""
        best: dict[tuple[int, int], float] = {}
        for found in self.chunks:
            if symbol := found.symbol:
                key = (found.file.id, found.chunk.symbol if symbol.kind in TYPE_KINDS else symbol.parent)
                best[key] = max(best.get(key, 0.0), self.match(found, WHOLE) + self.match(found, TITLE))
        return best

    @functools.cached_property
    def users(self) -> dict[tuple[int, int], float]:
        """By file and position, the chunks that name a leading chunk's symbol. A rare name counts more."""
        scorer, users = self.candidates.lookup.scorer, dict[tuple[int, int], float]()
        for rank, leader in enumerate(self.leaders, 1):
            for term in terms_of(leader.symbol.name)[-1:] if leader.symbol else ():
                holders, key = scorer.postings(Field.BODY, term), key_of(Field.BODY, term)
                for file in (file for file in self.files if file.id in holders):
                    for position, _ in scorer.chunk_terms(file).occurrences(key):
                        if (file, position) != leader[:2]:
                            users.setdefault((file.id, position), rank**-0.5 * len(holders) ** -0.25)
        return users

    @functools.cached_property
    def frames(self) -> dict[tuple[int, int], float]:
        """By file and position, the chunks that a stack trace passes through. Inner frames count more."""
        frames: dict[tuple[int, int], float] = {}
        for depth, (file, frame) in enumerate(self.candidates.lookup.frames, 1):
            if found := chunk_of_frame(self.candidates, file, frame):
                frames.setdefault((file.id, found.position), depth**-0.5)
        return frames

    @functools.cached_property
    def query_words(self) -> set[str]:
        return _words(self.query.report)


def chunk_of_frame(candidates: Candidates, file: FileEntry, frame: Frame) -> FileChunk | None:
    """The trace may be from another version, so its function's name is trusted before its line."""
    chunks = chunks_in(candidates, file)
    named = [found for found in chunks if found.symbol and found.symbol.name == frame.function]
    near = named or (chunks if 0 < frame.line <= candidates.index.details(file).line_count else [])

    def distance(found: FileChunk) -> int:
        return max(found.chunk.start_line - frame.line, frame.line - found.chunk.end_line, 0)

    return min(near, key=distance, default=None)


def _without_preamble(candidates: Candidates, file: FileEntry) -> list[FileChunk]:
    """A file's chunks, less the licence and the imports at its top unless it has nothing else."""
    chunks = chunks_in(candidates, file)
    first_symbol = next((found.chunk.start_line for found in chunks if found.symbol), math.inf)
    imports = [each.line for each in candidates.index.import_statements(file) if each.line < first_symbol]
    end = max(imports, default=0)
    if any(line <= end for guess in candidates.rarities if guess.is_phrase for line in guess.lines_in(file)):
        return chunks
    kept = [
        found
        if found.symbol or found.chunk.start_line > end
        else found._replace(chunk=replace(found.chunk, start_line=end + 1))
        for found in chunks
        if found.symbol or found.chunk.end_line > end + (found.chunk.start_line <= end)
    ]
    return kept or chunks


def _words(text: str) -> set[str]:
    return {word.decode("utf-8", "replace") for word in set(split_words(text.encode("utf-8", "replace")))}
