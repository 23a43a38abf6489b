"""Files that define, or use, the names in a query."""

import heapq
import math
from collections import defaultdict

from palace.index.postings import Field
from palace.index.snapshot import FileEntry
from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.registry import feature
from palace.retrieval.search.lookup import MAX_NAMES, definers_of
from palace.retrieval.search.name_terms import term_set
from palace_scanners.facts import NO_SYMBOL
from palace_scanners.terms import word_terms

NAMED_CHUNKS = 3
OTHER_LETTER_CASE = 0.4


@feature("defines {name}")
def defines(candidates: Candidates) -> Scores:
    return candidates.lookup.defined.scores


@feature("matches {terms}")
def mentions(candidates: Candidates) -> Scores:
    """Holds an identifier of the query that few source files hold."""
    scores: Scores = defaultdict(float)
    for name in list(candidates.query.identifiers.values())[: MAX_NAMES // 2]:
        for term in word_terms(name.encode("utf-8", "replace"))[-1:]:
            holders = (
                candidates.lookup.scorer.postings(Field.BODY, term).keys()
                & candidates.lookup.scorer.corpus.source_ids
            )
            for file_id in holders & candidates.chunk_scores.keys():
                scores[file_id] += 1 / len(holders)
    return scores


@feature("a symbol's name matches")
def symbol_names(candidates: Candidates) -> Scores:
    return candidates.lookup.title[Field.NAMES]


@feature("a symbol's name matches")
def name_cover(candidates: Candidates) -> Scores:
    """How much of the title is in the name of one of the file's best symbols, and how little else."""
    return {file.id: _best_name(candidates, file) for file in candidates.files}


def _best_name(candidates: Candidates, file: FileEntry) -> float:
    weights, matching = candidates.lookup.title_weights, candidates.chunk_scores[file.id][1]
    chunks = candidates.lookup.scorer.chunk_terms(file).chunks
    best = 0.0
    for position in heapq.nlargest(NAMED_CHUNKS, matching, key=matching.__getitem__):
        if (symbol := chunks[position].symbol) != NO_SYMBOL:
            terms = term_set(candidates.index.symbols(file)[symbol].qualified)
            if shared := weights.keys() & terms:
                weight = math.fsum(weights[term] for term in shared)
                best = max(best, weight * math.sqrt(len(shared) / len(terms)))
    return best


@feature("defines {name}", scaled=False, fitted=False)
def is_the_definition(candidates: Candidates) -> Scores:
    """A query that is only a name asks where it is defined."""
    query = candidates.query
    if not query.is_identifier:
        return {}
    definers = (
        candidates.lookup.defined_members.scores
        or definers_of(candidates.lookup.scorer, dict([query.last_name])).scores
    )
    spelling = query.last_name[1]
    return {
        file.id: 1.0 if any(s.name == spelling for s in candidates.index.symbols(file)) else OTHER_LETTER_CASE
        for file in candidates.files
        if file.id in definers
    }
