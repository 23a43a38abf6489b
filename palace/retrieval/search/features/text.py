"""How well a file's words match the query's."""

from collections import defaultdict

from palace.index.postings import Field
from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.registry import feature
from palace.retrieval.search.name_terms import term_set

DOC_CHARACTERS = 300
SMALL_FILE_CHUNKS = 5
MATCHES = "matches {terms}"


@feature(MATCHES)
def text(evidence: Candidates) -> Scores:
    return evidence.whole[Field.BODY]


@feature(MATCHES, scaled=False)
def title_coverage(evidence: Candidates) -> Scores:
    """The share of the title that is somewhere in the file, rare words counting most."""
    weights, total = evidence.title_weights, sum(evidence.title_weights.values())
    scores: Scores = defaultdict(float)
    for term, weight in weights.items():
        for file_id in evidence.chunks.keys() & evidence.scorer.postings(Field.BODY, term).keys():
            scores[file_id] += weight / total
    return scores


@feature(MATCHES)
def best_chunk(evidence: Candidates) -> Scores:
    return evidence.best_chunks[0]


@feature(MATCHES)
def title_best_chunk(evidence: Candidates) -> Scores:
    return evidence.best_chunks[1]


@feature(MATCHES)
def best_chunk_for_both(evidence: Candidates) -> Scores:
    """One chunk that matches the title and the rest of the text."""
    best_whole, best_title = (max(best.values(), default=0.0) or 1.0 for best in evidence.best_chunks)
    return {
        file_id: max([score / best_whole + title[at] / best_title for at, score in whole.items()], default=0)
        for file_id, (whole, title) in evidence.chunks.items()
    }


@feature(MATCHES)
def top_chunks(evidence: Candidates) -> Scores:
    """Reciprocal ranks of a file's chunks among the best in the source."""
    scores: Scores = defaultdict(float)
    for rank, (file, _) in enumerate(evidence.top_chunks):
        scores[file.id] += 1 / (rank + 2)
    return scores


@feature(MATCHES)
def chunk_density(evidence: Candidates) -> Scores:
    """The title is what the whole file is about, not one corner of it."""
    return {
        file.id: sum(evidence.chunks[file.id][1].values())
        / (SMALL_FILE_CHUNKS + len(evidence.scorer.chunk_terms(file).chunks))
        for file in evidence.candidates
    }


@feature("quoted in the query", scaled=False)
def quoted(evidence: Candidates) -> Scores:
    """Words in the query's own order, as with an error message or pasted code."""
    scores: Scores = defaultdict(float)
    for (file_id, _), value in evidence.quotes.items():
        scores[file_id] = max(scores[file_id], value)
    return scores


@feature(MATCHES)
def joined_words(evidence: Candidates) -> Scores:
    """`rate limit` in the title, `rate_limit` or `RateLimit` in the file."""
    joined = evidence.query.joined_terms
    return evidence.scorer.files(Field.BODY, evidence.scorer.heaviest(joined), joined)


@feature(MATCHES, scaled=False)
def file_doc(evidence: Candidates) -> Scores:
    """The share of the title that is in the file's opening comment."""
    docs = ((file.id, evidence.index.details(file).doc) for file in evidence.candidates)
    return {file_id: evidence.title_share(term_set(doc[:DOC_CHARACTERS])) for file_id, doc in docs if doc}
