"""Signals that say which chunks of the ranked files a task is about."""

import functools
import heapq
import math
from collections.abc import Callable, Collection
from typing import NamedTuple

from palace.index.snapshot import FileEntry
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.name_terms import term_set
from palace.retrieval.search.ranker import Hit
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


def chunks_in(evidence: Candidates, file: FileEntry) -> list[FileChunk]:
    symbols, chunks = evidence.index.symbols(file), evidence.scorer.chunk_terms(file).chunks
    return [
        FileChunk(file, position, chunk, symbols[chunk.symbol] if chunk.symbol != NO_SYMBOL else None)
        for position, chunk in enumerate(chunks)
    ]


class Shortlist:
    """The chunks of the best files, and what the signals share."""

    def __init__(self, evidence: Candidates, hits: list[Hit]) -> None:
        self.evidence, self.query = evidence, evidence.query
        self.file_scores = {hit.file.id: hit.score - hits[0].score for hit in hits}
        self.places = [place for hit in hits for place in chunks_in(evidence, hit.file)]
        self._best = [
            max((best[hit.file.id] for hit in hits), default=0.0) or 1.0 for best in evidence.best_chunks
        ]

    def match(self, place: FileChunk, part: int, offset: int = 0) -> float:
        """As a share of the best chunk's."""
        return self.evidence.chunks[place.file.id][part].get(place.position + offset, 0.0) / self._best[part]

    def match_in_file(self, place: FileChunk, part: int) -> float:
        best = self.evidence.best_chunks[part][place.file.id]
        return self.match(place, part) * self._best[part] / best if best else 0.0

    @functools.cached_property
    def used_words(self) -> dict[str, float]:
        """The words in the leading chunks, worth more the better the chunk."""

        def promise(place: FileChunk) -> float:
            matches = 3 * self.match(place, WHOLE) + 1.5 * self.match(place, TITLE)
            return 0.6 * self.file_scores[place.file.id] + matches + is_named(self, place)

        used: dict[str, float] = {}
        for rank, leader in enumerate(heapq.nlargest(LEADING_CHUNKS, self.places, key=promise), 1):
            for word in _words(self.evidence.chunk_text(leader.file, leader.position)):
                if not leader.symbol or word != leader.symbol.name:
                    used.setdefault(word, 1 / math.sqrt(rank))
        return used

    @functools.cached_property
    def type_matches(self) -> dict[tuple[int, int], float]:
        """By file and type: the best match in the type or in one of its members."""
        best: dict[tuple[int, int], float] = {}
        for place in self.places:
            if symbol := place.symbol:
                key = (place.file.id, place.chunk.symbol if symbol.kind in TYPE_KINDS else symbol.parent)
                best[key] = max(best.get(key, 0.0), self.match(place, WHOLE) + self.match(place, TITLE))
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
def file_score(shortlist: Shortlist, place: FileChunk) -> float:
    return shortlist.file_scores[place.file.id]


@chunk_feature
def text(shortlist: Shortlist, place: FileChunk) -> float:
    return shortlist.match(place, WHOLE)


@chunk_feature
def title_text(shortlist: Shortlist, place: FileChunk) -> float:
    return shortlist.match(place, TITLE)


@chunk_feature
def text_in_file(shortlist: Shortlist, place: FileChunk) -> float:
    return shortlist.match_in_file(place, WHOLE)


@chunk_feature
def title_in_file(shortlist: Shortlist, place: FileChunk) -> float:
    return shortlist.match_in_file(place, TITLE)


@chunk_feature
def beside_a_match(shortlist: Shortlist, place: FileChunk) -> float:
    return max(shortlist.match(place, WHOLE, -1), shortlist.match(place, WHOLE, 1))


@chunk_feature
def quoted(shortlist: Shortlist, place: FileChunk) -> float:
    return shortlist.evidence.quotes.get((place.file.id, place.position), 0.0)


@chunk_feature
def is_named(shortlist: Shortlist, place: FileChunk) -> float:
    return place.symbol is not None and place.symbol.name.lower() in shortlist.query.identifiers


@chunk_feature
def is_named_in_title(shortlist: Shortlist, place: FileChunk) -> float:
    return place.symbol is not None and place.symbol.name.lower() in shortlist.query.title_identifiers


@chunk_feature
def is_a_word(shortlist: Shortlist, place: FileChunk) -> float:
    return place.symbol is not None and place.symbol.name in shortlist.query_words


@chunk_feature
def is_named_member(shortlist: Shortlist, place: FileChunk) -> float:
    return place.symbol is not None and place.symbol.qualified.lower() in shortlist.query.members


@chunk_feature
def owner_is_named(shortlist: Shortlist, place: FileChunk) -> float:
    return _owner(place) in shortlist.query.identifiers


@chunk_feature
def owner_is_named_in_title(shortlist: Shortlist, place: FileChunk) -> float:
    return _owner(place) in shortlist.query.title_identifiers


@chunk_feature
def owner_matches(shortlist: Shortlist, place: FileChunk) -> float:
    return shortlist.type_matches.get((place.file.id, place.symbol.parent), 0.0) if place.symbol else 0.0


@chunk_feature
def name_cover(shortlist: Shortlist, place: FileChunk) -> float:
    return _name_share(place, shortlist.query.terms)


@chunk_feature
def title_name_cover(shortlist: Shortlist, place: FileChunk) -> float:
    return _name_share(place, shortlist.query.title_terms)


@chunk_feature
def used_by_leaders(shortlist: Shortlist, place: FileChunk) -> float:
    return shortlist.used_words.get(place.symbol.name, 0.0) if place.symbol else 0.0


@chunk_feature
def is_function(shortlist: Shortlist, place: FileChunk) -> float:
    return place.symbol is not None and place.symbol.kind in CALLABLE_KINDS


@chunk_feature
def is_initialiser(shortlist: Shortlist, place: FileChunk) -> float:
    symbol = place.symbol
    return symbol is not None and (symbol.kind == "constructor" or symbol.name in _INITIALISERS)


@chunk_feature
def length(shortlist: Shortlist, place: FileChunk) -> float:
    return math.log1p(place.chunk.end_line - place.chunk.start_line) / 4


@chunk_feature
def documented(shortlist: Shortlist, place: FileChunk) -> float:
    """A long docstring matches many words without being where the work is done."""
    return math.log1p(len(place.symbol.doc)) / 5 if place.symbol else 0.0


@chunk_feature
def crowd(shortlist: Shortlist, place: FileChunk) -> float:
    """A file's chance is shared among its chunks."""
    return math.log(len(shortlist.evidence.scorer.chunk_terms(place.file).chunks)) / 4


def _owner(place: FileChunk) -> str:
    return place.symbol.qualified.rpartition(".")[0].lower() if place.symbol else ""


def _name_share(place: FileChunk, said: Collection[str]) -> float:
    terms = term_set(place.symbol.name) if place.symbol else frozenset()
    return sum(term in said for term in terms) / len(terms) if terms else 0.0
