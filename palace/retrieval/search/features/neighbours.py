"""What the best matches say about other files: tests name their subject, and code uses its helpers."""

import math
import re
from collections import defaultdict

from palace.index.postings import Field
from palace.index.roles import Role
from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.registry import feature
from palace.retrieval.search.name_terms import path_terms

VOTERS = 5
CALLING_CHUNKS = 8
MAX_CALLED_NAMES = 120
_CALL = re.compile(r"\b(\w{3,80})\(")


@feature()
def named_like_tests(candidates: Candidates) -> Scores:
    scores: Scores = defaultdict(float)
    places = [(file.id, path_terms(file.path)) for file in candidates.files]
    for rank, test in enumerate(candidates.leaders(Role.TEST)[:VOTERS], 1):
        theirs = path_terms(test.path)
        for file_id, own in places:
            if shared := own & theirs:
                rarity = math.fsum(map(candidates.lookup.scorer.path_rarity, shared))
                scores[file_id] += rarity / rank * len(shared) / len(own)
    return scores


@feature("used by a top result")
def used_by_leaders(candidates: Candidates) -> Scores:
    scores: Scores = defaultdict(float)
    for rank, leader in enumerate(candidates.leaders(Role.SOURCE)[:VOTERS], 1):
        imported = candidates.index.imports(leader)
        for file in imported:
            scores[file.id] += 1 / rank / math.sqrt(len(imported))
    return scores


@feature("used by a top result")
def called_by_leaders(candidates: Candidates) -> Scores:
    """Defines a name that the best chunks call. Binding the calls would cost more than the whole search."""
    callers: dict[str, tuple[int, int]] = {}
    for rank, (file, position) in enumerate(candidates.top_chunks[:CALLING_CHUNKS], 1):
        for name in _CALL.findall(candidates.chunk_text(file, position)):
            callers.setdefault(name.lower(), (rank, file.id))
    scores: Scores = defaultdict(float)
    for name, (rank, caller) in list(callers.items())[:MAX_CALLED_NAMES]:
        definers = candidates.lookup.scorer.postings(Field.DEFINES, name)
        for file_id in (definers.keys() & candidates.chunk_scores.keys()) - {caller}:
            scores[file_id] += 1 / math.sqrt(rank) / len(definers)
    return {file_id: math.log1p(score) for file_id, score in scores.items()}


@feature()
def imports(candidates: Candidates) -> Scores:
    """Files that put much together are changed more often than the leaves that they use."""
    return {file.id: math.log1p(len(candidates.index.imports(file))) for file in candidates.files}


@feature()
def imported_by_tests(candidates: Candidates) -> Scores:
    """Tests use the words of a symptom, and import the code that causes it."""
    scores: Scores = defaultdict(float)
    for rank, test in enumerate(candidates.leaders(Role.TEST)[:VOTERS], 1):
        imported = candidates.index.imports(test)
        for file in imported:
            scores[file.id] += 1 / rank / math.sqrt(len(imported))
    return scores


@feature()
def folder_matches(candidates: Candidates) -> Scores:
    """The best files are in the same folder, which then holds the subject of the query."""
    folders: dict[str, float] = defaultdict(float)
    for rank, leader in enumerate(candidates.leaders(Role.SOURCE)[: 2 * VOTERS], 1):
        folders[leader.path.rpartition("/")[0]] += 1 / math.sqrt(rank)
    return {file.id: folders[file.path.rpartition("/")[0]] for file in candidates.files}
