"""Files that define, or use, the names in a query."""

import heapq
import math
from collections import defaultdict

from palace.index.postings import Field
from palace.index.snapshot import FileEntry
from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import MAX_NAMES, Candidates
from palace.retrieval.search.features.registry import feature
from palace.retrieval.search.name_terms import term_set
from palace_scanners.facts import NO_SYMBOL
from palace_scanners.terms import word_terms

NAMED_CHUNKS = 3
OTHER_LETTER_CASE = 0.4


@feature("defines {name}")
def defines(evidence: Candidates) -> Scores:
    return evidence.defined[0]


@feature("matches {terms}")
def mentions(evidence: Candidates) -> Scores:
    """Holds an identifier of the query that few source files hold."""
    scores: Scores = defaultdict(float)
    for name in list(evidence.query.identifiers.values())[: MAX_NAMES // 2]:
        for term in word_terms(name.encode("utf-8", "replace"))[-1:]:
            holders = evidence.scorer.postings(Field.BODY, term).keys() & evidence.scorer.corpus.source_ids
            for file_id in holders & evidence.chunks.keys():
                scores[file_id] += 1 / len(holders)
    return scores


@feature("a symbol's name matches")
def symbol_names(evidence: Candidates) -> Scores:
    return evidence.title[Field.NAMES]


@feature("a symbol's name matches")
def name_cover(evidence: Candidates) -> Scores:
    """How much of the title is in the name of one of the file's best symbols, and how little else."""
    return {file.id: _best_name(evidence, file) for file in evidence.candidates}


def _best_name(evidence: Candidates, file: FileEntry) -> float:
    weights, matching = evidence.title_weights, evidence.chunks[file.id][1]
    chunks = evidence.scorer.chunk_terms(file).chunks
    best = 0.0
    for position in heapq.nlargest(NAMED_CHUNKS, matching, key=matching.__getitem__):
        if (symbol := chunks[position].symbol) != NO_SYMBOL:
            terms = term_set(evidence.index.symbols(file)[symbol].qualified)
            if shared := weights.keys() & terms:
                weight = math.fsum(weights[term] for term in shared)
                best = max(best, weight * math.sqrt(len(shared) / len(terms)))
    return best


@feature("defines {name}", scaled=False, fitted=False)
def is_the_definition(evidence: Candidates) -> Scores:
    """A query that is only a name asks where it is defined."""
    query = evidence.query
    if not query.is_identifier:
        return {}
    definers = evidence.defined_members[0] or evidence.definers(dict([query.last_name]))[0]
    spelling = query.last_name[1]
    return {
        file.id: 1.0 if any(s.name == spelling for s in evidence.index.symbols(file)) else OTHER_LETTER_CASE
        for file in evidence.candidates
        if file.id in definers
    }
