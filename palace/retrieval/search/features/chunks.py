"""Features that say which chunks of the ranked files a task is about."""

import functools
import heapq
import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from palace.index.snapshot import FileEntry
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.name_terms import term_set
from palace.retrieval.search.weights import weights_for
from palace_scanners.chunks import Chunk
from palace_scanners.facts import CALLABLE_KINDS, NO_SYMBOL, TYPE_KINDS, Symbol
from palace_scanners.terms import split_words

LEADING_CHUNKS = 5
WHOLE, TITLE = 0, 1
_INITIALISERS = ("__init__", "__new__", "initialize", "constructor")


class FileChunk(NamedTuple):
    file: FileEntry
    position: int
    chunk: Chunk
    symbol: Symbol | None


def chunks_in(candidates: Candidates, file: FileEntry) -> list[FileChunk]:
    symbols, chunks = candidates.index.symbols(file), candidates.lookup.scorer.chunk_terms(file).chunks
    return [
        FileChunk(file, position, chunk, symbols[chunk.symbol] if chunk.symbol != NO_SYMBOL else None)
        for position, chunk in enumerate(chunks)
    ]


class Shortlist:
    """The chunks of the best files, and what the features share."""

    def __init__(self, candidates: Candidates, files: dict[FileEntry, float]) -> None:
        """`files` are the best files with their scores, best first."""
        self.candidates, self.query = candidates, candidates.query
        self.file_scores = {file.id: score - max(files.values()) for file, score in files.items()}
        self.chunks = [found for file in files for found in chunks_in(candidates, file)]
        self._best = [
            max((best[file.id] for file in files), default=0.0) or 1.0 for best in candidates.best_chunks
        ]

    def match(self, found: FileChunk, part: int, offset: int = 0) -> float:
        """As a share of the best chunk's."""
        return (
            self.candidates.chunk_scores[found.file.id][part].get(found.position + offset, 0.0)
            / self._best[part]
        )

    def match_in_file(self, found: FileChunk, part: int) -> float:
        best = self.candidates.best_chunks[part][found.file.id]
        return self.match(found, part) * self._best[part] / best if best else 0.0

    @functools.cached_property
    def used_words(self) -> dict[str, float]:
        """The words in the leading chunks, worth more the better the chunk."""

        weights = weights_for("leading_chunks", self.query)
        rough = [(feature, weights[feature.__name__]) for feature in (file_score, text, title_text, is_named)]

        def promise(found: FileChunk) -> float:
            return sum(weight * feature(self, found) for feature, weight in rough)

        used: dict[str, float] = {}
        for rank, leader in enumerate(heapq.nlargest(LEADING_CHUNKS, self.chunks, key=promise), 1):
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
    def query_words(self) -> set[str]:
        return _words(self.query.text)


def _words(text: str) -> set[str]:
    return {word.decode("utf-8", "replace") for word in set(split_words(text.encode("utf-8", "replace")))}


ChunkFeature = Callable[[Shortlist, FileChunk], float]
CHUNK_FEATURES: list[ChunkFeature] = []


def chunk_feature(measure: ChunkFeature) -> ChunkFeature:
    CHUNK_FEATURES.append(measure)
    return measure


@chunk_feature
def file_score(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.file_scores[found.file.id]


@chunk_feature
def text(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.match(found, WHOLE)


@chunk_feature
def title_text(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.match(found, TITLE)


@chunk_feature
def text_in_file(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.match_in_file(found, WHOLE)


@chunk_feature
def title_in_file(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.match_in_file(found, TITLE)


@chunk_feature
def beside_a_match(shortlist: Shortlist, found: FileChunk) -> float:
    return max(shortlist.match(found, WHOLE, -1), shortlist.match(found, WHOLE, 1))


@chunk_feature
def quoted(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.candidates.quotes.get((found.file.id, found.position), 0.0)


@chunk_feature
def is_named(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.name.lower() in shortlist.query.identifiers


@chunk_feature
def is_named_in_title(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.name.lower() in shortlist.query.title_identifiers


@chunk_feature
def is_a_word(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.name in shortlist.query_words


@chunk_feature
def is_named_member(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.qualified.lower() in shortlist.query.members


@chunk_feature
def owner_is_named(shortlist: Shortlist, found: FileChunk) -> float:
    return _owner(found) in shortlist.query.identifiers


@chunk_feature
def owner_is_named_in_title(shortlist: Shortlist, found: FileChunk) -> float:
    return _owner(found) in shortlist.query.title_identifiers


@chunk_feature
def owner_matches(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.type_matches.get((found.file.id, found.symbol.parent), 0.0) if found.symbol else 0.0


@chunk_feature
def name_cover(shortlist: Shortlist, found: FileChunk) -> float:
    return _name_share(found, shortlist.query.terms)


@chunk_feature
def title_name_cover(shortlist: Shortlist, found: FileChunk) -> float:
    return _name_share(found, shortlist.query.title_terms)


@chunk_feature
def used_by_leaders(shortlist: Shortlist, found: FileChunk) -> float:
    return shortlist.used_words.get(found.symbol.name, 0.0) if found.symbol else 0.0


@chunk_feature
def is_function(shortlist: Shortlist, found: FileChunk) -> float:
    return found.symbol is not None and found.symbol.kind in CALLABLE_KINDS


@chunk_feature
def is_initialiser(shortlist: Shortlist, found: FileChunk) -> float:
    symbol = found.symbol
    return symbol is not None and (symbol.kind == "constructor" or symbol.name in _INITIALISERS)


@chunk_feature
def length(shortlist: Shortlist, found: FileChunk) -> float:
    return math.log1p(found.chunk.end_line - found.chunk.start_line) / 4


@chunk_feature
def documented(shortlist: Shortlist, found: FileChunk) -> float:
    """A long docstring matches many words without being where the work is done."""
    return math.log1p(len(found.symbol.doc)) / 5 if found.symbol else 0.0


@chunk_feature
def crowd(shortlist: Shortlist, found: FileChunk) -> float:
    """A file's chance is shared among its chunks."""
    return math.log(len(shortlist.candidates.lookup.scorer.chunk_terms(found.file).chunks)) / 4


def _owner(found: FileChunk) -> str:
    return found.symbol.qualified.rpartition(".")[0].lower() if found.symbol else ""


def _name_share(found: FileChunk, said: Collection[str]) -> float:
    terms = term_set(found.symbol.name) if found.symbol else frozenset()
    return sum(term in said for term in terms) / len(terms) if terms else 0.0
