"""BM25 of files, of their paths and names, and of their chunks."""

import heapq
import math
from collections import Counter, defaultdict

from palace.index.chunk_terms import ChunkTerms
from palace.index.postings import Field, key_of
from palace.index.reader import FileEntry, Index

MAX_TERMS = 40
"""Only a query's heaviest terms are scored: the rest cost more time than they add."""
MAX_LOOKUPS = 600
"""Distinct terms that are looked up to find the heaviest."""
FILE_K1, FILE_B = 2.0, 0.4
CHUNK_K1, CHUNK_B = 1.5, 0.6

Scores = dict[int, float]
Weights = dict[str, float]

_LENGTH_COLUMN = {
    Field.BODY: FileEntry._fields.index("body_length"),
    Field.PATH: FileEntry._fields.index("path_length"),
    Field.NAMES: FileEntry._fields.index("names_length"),
}


class TextScorer:
    """Keeps what one query has read, since its title and its whole text share terms."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._postings: dict[tuple[Field, str], dict[int, int]] = {}
        self._saturated: dict[tuple[Field, str], Scores] = {}
        self._chunks: dict[int, ChunkTerms] = {}

    def postings(self, field: Field, term: str) -> dict[int, int]:
        if (field, term) not in self._postings:
            self._postings[field, term] = self._index.postings(field, term)
        return self._postings[field, term]

    def idf(self, file_count: int) -> float:
        return math.log(1 + (len(self._index.catalog.by_id) - file_count + 0.5) / (file_count + 0.5))

    def heaviest(self, terms: Counter[str]) -> Weights:
        """Terms weighed by rarity and repetition."""
        weights = {}
        for term, count in terms.most_common(MAX_LOOKUPS):
            if files := len(self.postings(Field.BODY, term)) or len(self.postings(Field.PATH, term)):
                weights[term] = self.idf(files) * (1 + math.log(count))
        return dict(heapq.nlargest(MAX_TERMS, weights.items(), key=lambda item: item[1]))

    def files(self, field: Field, weights: Weights, counts: Counter[str]) -> Scores:
        scores: Scores = defaultdict(float)
        for term, weight in weights.items():
            saturated = self._saturate(field, term)
            if field != Field.BODY:
                weight = self.idf(len(saturated)) * (1 + math.log(counts[term]))
            for file_id, value in saturated.items():
                scores[file_id] += weight * value
        return scores

    def _saturate(self, field: Field, term: str) -> Scores:
        if (field, term) not in self._saturated:
            files, column = self._index.catalog.by_id, _LENGTH_COLUMN[field]
            base, slope = FILE_K1 * (1 - FILE_B), FILE_K1 * FILE_B / self._index.catalog.mean_length[field]
            self._saturated[field, term] = {
                file_id: count / (count + base + slope * files[file_id][column])  # type: ignore[operator]
                for file_id, count in self.postings(field, term).items()
            }
        return self._saturated[field, term]

    def chunk_terms(self, file: FileEntry) -> ChunkTerms:
        if file.id not in self._chunks:
            self._chunks[file.id] = self._index.chunk_terms(file)
        return self._chunks[file.id]

    def chunks(self, file: FileEntry, whole: Weights, title: Weights) -> tuple[Scores, Scores]:
        """By chunk position: the scores for the whole text, and for the title."""
        terms = self.chunk_terms(file)
        lengths = terms.lengths
        base, slope = CHUNK_K1 * (1 - CHUNK_B), CHUNK_K1 * CHUNK_B / self._index.catalog.mean_chunk_length
        for_whole: Scores = defaultdict(float)
        for_title: Scores = defaultdict(float)
        for term in {**whole, **title}:
            if file.id in self.postings(Field.BODY, term) or file.id in self.postings(Field.PATH, term):
                whole_weight, title_weight = whole.get(term, 0.0), title.get(term, 0.0)
                for position, count in terms.occurrences(key_of(Field.BODY, term)):
                    value = count / (count + base + slope * lengths[position])
                    for_whole[position] += whole_weight * value
                    for_title[position] += title_weight * value
        return for_whole, for_title
