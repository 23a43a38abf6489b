"""Files whose path the query spells out, or says in words."""

import math
from collections.abc import Collection

from palace.index.postings import Field
from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.registry import feature
from palace.retrieval.search.name_terms import letters_of, path_terms, stem_of, subject_terms
from palace_scanners.terms import terms_of

MIN_PREFIX = 3
OPENING_TERMS = 3


@feature("named in the query", scaled=False)
def named_path(candidates: Candidates) -> Scores:
    """A path counts for less among many, as in a pasted log."""
    return {
        file_id: value / len(candidates.lookup.named_paths)
        for file_id, value in candidates.lookup.named_paths.items()
    }


@feature("named in the query", scaled=False, fitted=False)
def is_the_path(candidates: Candidates) -> Scores:
    """A query that is only a path asks for that file, whatever its kind."""
    return candidates.lookup.named_paths if candidates.query.is_path else {}


@feature("named in the query", scaled=False, fitted=False)
def is_the_file_name(candidates: Candidates) -> Scores:
    """A query that is only a name means the file of that name as much as a definition elsewhere."""
    if not candidates.query.is_identifier:
        return {}
    name = letters_of(candidates.query.last_name[0])
    stems = ((file.id, stem_of(file.path)) for file in candidates.files)
    return {file_id: 1.0 for file_id, stem in stems if letters_of(stem) == name}


@feature("named in the query", scaled=False)
def named_module(candidates: Candidates) -> Scores:
    return candidates.lookup.named_modules


@feature("in the traceback", scaled=False)
def traceback(candidates: Candidates) -> Scores:
    ours = dict.fromkeys(file.id for file, _ in candidates.lookup.frames)
    return {file_id: 1 / (depth + 1) for depth, file_id in enumerate(ours)}


@feature("path matches")
def path(candidates: Candidates) -> Scores:
    return candidates.lookup.whole[Field.PATH]


@feature("path matches", scaled=False)
def path_cover(candidates: Candidates) -> Scores:
    """The share of the title that is in the path, rare words counting most."""
    return {file.id: candidates.lookup.title_share(path_terms(file.path)) for file in candidates.files}


@feature("path matches", scaled=False)
def file_name_first(candidates: Candidates) -> Scores:
    """A title tends to name its subject before it goes into detail."""
    return _name_share(candidates, list(candidates.query.title_terms)[:OPENING_TERMS])


@feature("path matches", scaled=False)
def file_name_in_text(candidates: Candidates) -> Scores:
    return _name_share(candidates, candidates.lookup.weights)


@feature("path matches", scaled=False)
def file_name_shortened(candidates: Candidates) -> Scores:
    """`auth` for authentication, or the other way round."""
    words = [term for term in candidates.query.title_terms if len(term) >= MIN_PREFIX]
    by_start: dict[str, list[str]] = {}
    for word in words:
        by_start.setdefault(word[:MIN_PREFIX], []).append(word)

    def is_shortened(term: str) -> bool:
        near = by_start.get(term[:MIN_PREFIX], ())
        return term not in near and any(word.startswith(term) or term.startswith(word) for word in near)

    names = ((file.id, subject_terms(file.path)) for file in candidates.files)
    return {file_id: sum(map(is_shortened, terms)) / len(terms) for file_id, terms in names if terms}


@feature("path matches", scaled=False)
def file_is_named(candidates: Candidates) -> Scores:
    """Every word of the file's name is in the title; worth more where few files have those words."""
    title, scorer = candidates.query.title_terms.keys(), candidates.lookup.scorer
    names = ((file.id, subject_terms(file.path)) for file in candidates.files)
    return {
        file_id: math.sqrt(candidates.lookup.title_share(terms))
        * max(map(scorer.path_rarity, terms))
        / scorer.idf(1)
        for file_id, terms in names
        if terms and terms <= title
    }


def _name_share(candidates: Candidates, said: Collection[str]) -> Scores:
    names = ((file.id, subject_terms(file.path)) for file in candidates.files)
    return {file_id: len(terms.intersection(said)) / len(terms) for file_id, terms in names if terms}


@feature("named in the query")
def file_name_in_report(candidates: Candidates) -> Scores:
    """The same anywhere in the text, counting repeats."""
    named, terms = _named_by(candidates, candidates.query.identifiers), candidates.query.terms
    stems = ((f.id, terms_of(stem_of(f.path))[-1:]) for f in candidates.files if f.id in named)
    return {file_id: math.log1p(terms[stem[0]]) for file_id, stem in stems if stem}


def _named_by(candidates: Candidates, identifiers: Collection[str]) -> Scores:
    said = set(map(letters_of, identifiers))
    return {file.id: 1.0 for file in candidates.files if letters_of(stem_of(file.path)) in said}
