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


@feature(MATCHES, scaled=False)
def title_coverage(candidates: Candidates) -> Scores:
    """The share of the title that is somewhere in the file, rare words counting most."""
    weights, total = candidates.lookup.title_weights, sum(candidates.lookup.title_weights.values())
    scores: Scores = defaultdict(float)
    for term, weight in weights.items():
        for file_id in (
            candidates.chunk_scores.keys() & candidates.lookup.scorer.postings(Field.BODY, term).keys()
        ):
            scores[file_id] += weight / total
    return scores


@feature(MATCHES)
def best_chunk(candidates: Candidates) -> Scores:
    return candidates.best_chunks[0]


@feature(MATCHES)
def title_best_chunk(candidates: Candidates) -> Scores:
    return candidates.best_chunks[1]


@feature(MATCHES)
def best_chunk_for_both(candidates: Candidates) -> Scores:
    """One chunk that matches the title and the rest of the text."""
    best_whole, best_title = (max(best.values(), default=0.0) or 1.0 for best in candidates.best_chunks)
    return {
        file_id: max([score / best_whole + title[at] / best_title for at, score in whole.items()], default=0)
        for file_id, (whole, title) in candidates.chunk_scores.items()
    }


@feature(MATCHES)
def top_chunks(candidates: Candidates) -> Scores:
    """Reciprocal ranks of a file's chunks among the best in the source."""
    scores: Scores = defaultdict(float)
    for rank, (file, _) in enumerate(candidates.top_chunks):
        scores[file.id] += 1 / (rank + 2)
    return scores


@feature(MATCHES)
def chunk_density(candidates: Candidates) -> Scores:
    """The title is what the whole file is about, not one corner of it."""
    return {
        file.id: sum(candidates.chunk_scores[file.id][1].values())
        / (SMALL_FILE_CHUNKS + len(candidates.lookup.scorer.chunk_terms(file).chunks))
        for file in candidates.files
    }


@feature("quoted in the query", scaled=False)
def quoted(candidates: Candidates) -> Scores:
    """Words in the query's own order, as with an error message or pasted code."""
    scores: Scores = defaultdict(float)
    for (file_id, _), value in candidates.quotes.items():
        scores[file_id] = max(scores[file_id], value)
    return scores


@feature(MATCHES)
def joined_words(candidates: Candidates) -> Scores:
    """`rate limit` in the title, `rate_limit` or `RateLimit` in the file."""
    joined = candidates.query.joined_terms
    return candidates.lookup.scorer.files(Field.BODY, candidates.lookup.scorer.heaviest(joined), joined)


@feature(MATCHES, scaled=False)
def file_doc(candidates: Candidates) -> Scores:
    """The share of the title that is in the file's opening comment."""
    docs = ((file.id, candidates.index.details(file).doc) for file in candidates.files)
    return {
        file_id: candidates.lookup.title_share(term_set(doc[:DOC_CHARACTERS])) for file_id, doc in docs if doc
    }


@feature(MATCHES)
def text(candidates: Candidates) -> Scores:
    return candidates.lookup.whole[Field.BODY]


@feature(MATCHES)
def title_text(candidates: Candidates) -> Scores:
    return candidates.lookup.title[Field.BODY]
