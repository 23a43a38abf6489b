"""The first stage of a search: look the query's terms, names and paths up in the index."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from palace.index.postings import Field
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.query import Frame, Query
from palace.retrieval.search.bm25 import Scores, TermWeights, TextScorer
from palace.retrieval.search.commits import CommitMatches, match_commits
from palace.retrieval.search.guesses import Guess

if TYPE_CHECKING:
    from palace.retrieval.links.routes import Endpoint

MAX_NAMES = 200
MAX_FRAMES = 50
MAX_NAMESAKES = 3
"""A path in the query that fits more files than this names none of them."""


class Definers(NamedTuple):
    """The files that define some names."""

    scores: Scores
    """A name that few files define counts for more."""
    rarest: dict[int, str]
    """For each file, the rarest of the names that it defines."""


@dataclass(frozen=True)
class Lookup:
    """What the index holds for one query, over the whole repository. No file has been read yet."""

    index: Index
    query: Query
    scorer: TextScorer
    weights: TermWeights
    title_weights: TermWeights
    whole: dict[Field, Scores]
    """BM25 of the whole query against each field of every file."""
    title: dict[Field, Scores]
    """The same for the query's first line."""
    defined: Definers
    defined_members: Definers
    named_paths: Scores
    named_modules: Scores
    frames: list[tuple[FileEntry, Frame]]
    """The frames of a stack trace that are in this repository, innermost first."""
    handlers: "list[Endpoint]"
    """The routes that a request in the query reaches."""
    guesses: list[Guess]
    commits: CommitMatches

    def handlers_in(self, file: FileEntry) -> "list[Endpoint]":
        return [each for each in self.handlers if each.file == file]

    def title_share(self, terms: frozenset[str]) -> float:
        """The share of the title that these terms make up, with rare words counting most."""
        weights = self.title_weights
        shared = terms.intersection(weights)
        return math.fsum(weights[term] for term in shared) / sum(weights.values()) if shared else 0.0


def look_up(index: Index, query: Query) -> Lookup:
    scorer = TextScorer(index)
    one_line = query.title_terms == query.terms
    weights = scorer.heaviest(query.terms)
    title_weights = weights if one_line else scorer.heaviest(query.title_terms)
    whole = {field: scorer.files(field, weights, query.terms) for field in (Field.BODY, Field.PATH)}
    title = {
        field: whole[field]
        if one_line and field in whole
        else scorer.files(field, title_weights, query.title_terms)
        for field in (Field.BODY, Field.PATH, Field.NAMES)
    }
    return Lookup(
        index=index,
        query=query,
        scorer=scorer,
        weights=weights,
        title_weights=title_weights,
        whole=whole,
        title=title,
        defined=definers_of(scorer, query.identifiers),
        defined_members=definers_of(scorer, query.members),
        named_paths=_named_paths(index, query.paths),
        named_modules=_named_modules(index, query),
        frames=[(file, frame) for frame in query.frames[:MAX_FRAMES] for file in files_at(index, frame.path)],
        handlers=_handlers(index, query) if query.requests else [],
        guesses=[Guess(index, scorer, name) for name in query.names],
        commits=match_commits(index, weights, query.title_terms),
    )


def _handlers(index: Index, query: Query) -> "list[Endpoint]":
    from palace.retrieval.links.requests import handlers_asked_for

    return handlers_asked_for(index, query)


def definers_of(scorer: TextScorer, names: Mapping[str, str]) -> Definers:
    """`names` maps each name in lower case to its spelling in the query."""
    definers = Definers(defaultdict(float), {})
    found = [(scorer.postings(Field.DEFINES, name), names[name]) for name in islice(names, MAX_NAMES)]
    for files, spelling in sorted(found, key=lambda pair: len(pair[0])):
        for file_id in files:
            definers.scores[file_id] += len(files) ** -0.5
            definers.rarest.setdefault(file_id, spelling)
    return definers


def files_at(index: Index, path: str) -> list[FileEntry]:
    """The files that share the longest ending with a path, which may be from another machine."""
    parts = path.split("/")
    namesakes = index.catalog.by_name.get(parts[-1], [])
    for start in range(len(parts)):
        ending = "/" + "/".join(parts[start:])
        if found := [file for file in namesakes if f"/{file.path}".endswith(ending)]:
            whole = start < len(parts) - 1 or len(parts) == 1 or found[0].path == parts[-1]
            return found if whole and len(found) <= MAX_NAMESAKES else []
    return []


def _named_paths(index: Index, paths: Iterable[str]) -> Scores:
    scores: Scores = {}
    for path in islice(paths, MAX_NAMES):
        found = files_at(index, path)
        scores.update({file.id: max(1 / len(found), scores.get(file.id, 0)) for file in found})
    return scores


def _named_modules(index: Index, query: Query) -> Scores:
    """`a.b.c.Thing` names a/b/c, the longest prefix that is a file."""
    scores: Scores = {}
    for parts in query.dotted_names[:MAX_NAMES]:
        for length in range(len(parts), 1, -1):
            if found := index.catalog.modules_ending(parts[:length]):
                scores.update({file.id: 1 / len(found) for file in found})
                break
    return scores
