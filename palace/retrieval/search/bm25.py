"""BM25 of files, of their paths and names, and of their chunks."""

import functools
import heapq
import math
import weakref
from collections import Counter, defaultdict

from palace.index.chunk_terms import ChunkTerms
from palace.index.postings import Field, key_of
from palace.index.roles import Role
from palace.index.snapshot import Catalog, FileEntry, Index

MAX_TERMS = 60
"""Only a query's heaviest terms are scored: the rest cost more time than they add."""
MAX_LOOKUPS = 600
"""Distinct terms that are looked up to find the heaviest."""
CHUNK_K1, CHUNK_B = 1.2, 0.45

Scores = dict[int, float]
TermWeights = dict[str, float]
ChunkScores = tuple[Scores, Scores]
"""By chunk position: the scores for the whole text, and for the title."""


class TextScorer:
    """Keeps what one query has read, since its title and its whole text share terms."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.corpus = corpus_of(index.catalog)
        self._postings: dict[tuple[Field, str], dict[int, int]] = {}
        self._chunks: dict[int, ChunkTerms] = {}
        self._texts: dict[int, str] = {}

    def postings(self, field: Field, term: str) -> dict[int, int]:
        if (field, term) not in self._postings:
            self._postings[field, term] = self._index.postings(field, term)
        return self._postings[field, term]

    def lower_text(self, file: FileEntry) -> str:
        if file.id not in self._texts:
            self._texts[file.id] = "\n".join(self._index.lines(file)).lower()
        return self._texts[file.id]

    def idf(self, file_count: int) -> float:
        return math.log(1 + (len(self._index.catalog.by_id) - file_count + 0.5) / (file_count + 0.5))

    def path_rarity(self, term: str) -> float:
        return self.idf(len(self.postings(Field.PATH, term)))

    def heaviest(self, terms: Counter[str]) -> TermWeights:
        """Terms weighed by rarity and repetition."""
        weights = {}
        for term, count in terms.most_common(MAX_LOOKUPS):
            if files := len(self.postings(Field.BODY, term)) or len(self.postings(Field.PATH, term)):
                weights[term] = self.idf(files) * (1 + math.log(count))
        return dict(heapq.nlargest(MAX_TERMS, weights.items(), key=lambda item: item[1]))

    def files(self, field: Field, weights: TermWeights, counts: Counter[str]) -> Scores:
        scores: Scores = defaultdict(float)
        damping = self.corpus.damping[field]
        for term, weight in weights.items():
            holders = self.postings(field, term)
            if field != Field.BODY:
                weight = self.idf(len(holders)) * (1 + math.log(counts[term]))
            for file_id, count in holders.items():
                scores[file_id] += weight * count / (count + damping[file_id])
        return scores

    def chunk_terms(self, file: FileEntry) -> ChunkTerms:
        if file.id not in self._chunks:
            self._chunks[file.id] = self._index.chunk_terms(file)
        return self._chunks[file.id]

    def chunks(
        self, files: list[FileEntry], whole: TermWeights, title: TermWeights
    ) -> dict[int, ChunkScores]:
        mean = self._index.catalog.mean_chunk_length
        base, slope = CHUNK_K1 * (1 - CHUNK_B), CHUNK_K1 * CHUNK_B / mean
        terms = {file.id: self.chunk_terms(file) for file in files}
        scores: dict[int, ChunkScores] = {file.id: (defaultdict(float), defaultdict(float)) for file in files}
        for term in {**whole, **title}:
            key, whole_weight, title_weight = key_of(Field.BODY, term), whole.get(term, 0), title.get(term, 0)
            in_body, in_path = self.postings(Field.BODY, term), self.postings(Field.PATH, term)
            for file_id in (terms.keys() & in_body.keys()) | (terms.keys() & in_path.keys()):
                lengths, (for_whole, for_title) = terms[file_id].lengths, scores[file_id]
                for position, count in terms[file_id].occurrences(key):
                    value = count / (count + base + slope * lengths[position])
                    for_whole[position] += whole_weight * value
                    for_title[position] += title_weight * value
        return scores


FILE_K1, FILE_B = 2.0, 0.4


class Corpus:
    def __init__(self, catalog: Catalog) -> None:
        self._files = files = catalog.by_id
        self.source_ids = frozenset(file.id for file in files.values() if file.role == Role.SOURCE)
        base = FILE_K1 * (1 - FILE_B)
        body, path, names = (
            FILE_K1 * FILE_B / catalog.mean_length[field] for field in (Field.BODY, Field.PATH, Field.NAMES)
        )
        self.damping = {
            Field.BODY: {file.id: base + body * file.body_length for file in files.values()},
            Field.PATH: {file.id: base + path * file.path_length for file in files.values()},
            Field.NAMES: {file.id: base + names * file.names_length for file in files.values()},
        }
        """BM25's denominator, less the count: a long file needs more occurrences for the same score."""

    @functools.cached_property
    def sources_by_folder(self) -> dict[str, list[int]]:
        folders: dict[str, list[int]] = {}
        for file_id in self.source_ids:
            folders.setdefault(self._files[file_id].path.rpartition("/")[0], []).append(file_id)
        return folders


_corpora: "weakref.WeakKeyDictionary[Catalog, Corpus]" = weakref.WeakKeyDictionary()


def corpus_of(catalog: Catalog) -> Corpus:
    if (corpus := _corpora.get(catalog)) is None:
        corpus = _corpora[catalog] = Corpus(catalog)
    return corpus
