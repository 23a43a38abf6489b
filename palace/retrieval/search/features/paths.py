"""Files whose path the query spells out, or says in words."""

import math
from collections.abc import Collection

from palace.index.postings import Field
from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.registry import feature
from palace.retrieval.search.name_terms import path_terms, subject_terms

MAX_FRAMES = 50
MIN_PREFIX = 3
OPENING_TERMS = 3


@feature("named in the query", scaled=False)
def named_path(evidence: Candidates) -> Scores:
    """A path counts for less among many, as in a pasted log."""
    return {file_id: value / len(evidence.named_paths) for file_id, value in evidence.named_paths.items()}


@feature("named in the query", scaled=False, fitted=False)
def is_the_path(evidence: Candidates) -> Scores:
    """A query that is only a path asks for that file, whatever its kind."""
    return evidence.named_paths if evidence.query.is_path else {}


@feature("named in the query", scaled=False, fitted=False)
def is_the_file_name(evidence: Candidates) -> Scores:
    """A query that is only a name means the file of that name as much as a definition elsewhere."""
    if not evidence.query.is_identifier:
        return {}
    name = _letters(evidence.query.last_name[0])
    stems = ((file.id, file.path.rpartition("/")[2].partition(".")[0]) for file in evidence.candidates)
    return {file_id: 1.0 for file_id, stem in stems if _letters(stem) == name}


@feature("named in the query", scaled=False)
def named_module(evidence: Candidates) -> Scores:
    return evidence.named_modules


@feature("in the traceback", scaled=False)
def traceback(evidence: Candidates) -> Scores:
    frames = evidence.query.frames[:MAX_FRAMES]
    ours = dict.fromkeys(file.id for frame in frames for file in evidence.locate(frame))
    return {file_id: 1 / (depth + 1) for depth, file_id in enumerate(ours)}


@feature("path matches")
def path(evidence: Candidates) -> Scores:
    return evidence.whole[Field.PATH]


@feature("path matches", scaled=False)
def path_cover(evidence: Candidates) -> Scores:
    """The share of the title that is in the path, rare words counting most."""
    return {file.id: evidence.title_share(path_terms(file.path)) for file in evidence.candidates}


@feature("path matches", scaled=False)
def file_name(evidence: Candidates) -> Scores:
    """The share of the file's name that is in the title."""
    return _name_share(evidence, evidence.query.title_terms)


@feature("path matches", scaled=False)
def file_name_first(evidence: Candidates) -> Scores:
    """A title tends to name its subject before it goes into detail."""
    return _name_share(evidence, list(evidence.query.title_terms)[:OPENING_TERMS])


@feature("path matches", scaled=False)
def file_name_in_text(evidence: Candidates) -> Scores:
    return _name_share(evidence, evidence.weights)


@feature("path matches", scaled=False)
def file_name_shortened(evidence: Candidates) -> Scores:
    """`auth` for authentication, or the other way round."""
    words = [term for term in evidence.query.title_terms if len(term) >= MIN_PREFIX]
    by_start: dict[str, list[str]] = {}
    for word in words:
        by_start.setdefault(word[:MIN_PREFIX], []).append(word)

    def is_shortened(term: str) -> bool:
        near = by_start.get(term[:MIN_PREFIX], ())
        return term not in near and any(word.startswith(term) or term.startswith(word) for word in near)

    names = ((file.id, subject_terms(file.path)) for file in evidence.candidates)
    return {file_id: sum(map(is_shortened, terms)) / len(terms) for file_id, terms in names if terms}


@feature("path matches", scaled=False)
def file_is_named(evidence: Candidates) -> Scores:
    """Every word of the file's name is in the title; worth more where few files have those words."""
    title, scorer = evidence.query.title_terms.keys(), evidence.scorer
    names = ((file.id, subject_terms(file.path)) for file in evidence.candidates)
    return {
        file_id: math.sqrt(evidence.title_share(terms)) * max(map(scorer.path_rarity, terms)) / scorer.idf(1)
        for file_id, terms in names
        if terms and terms <= title
    }


def _name_share(evidence: Candidates, said: Collection[str]) -> Scores:
    names = ((file.id, subject_terms(file.path)) for file in evidence.candidates)
    return {file_id: len(terms.intersection(said)) / len(terms) for file_id, terms in names if terms}


def _letters(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
