"""What a file is for. Source comes first, unless the query asks for something else.

No benchmark case has a test or a page as its answer, so a fit would bury them. These weights are set by hand.
"""

import heapq
import math
import re

from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.registry import feature
from palace.retrieval.search.name_terms import stem_of
from palace_scanners.facts import CALLABLE_KINDS, NO_SYMBOL

MAX_BUNDLED, BUNDLED_LINES = 15, 8
_VERSION_FOLDER = re.compile(r"((?:[^/]+/)*?)v(\d{1,4})/")


def _having_role(candidates: Candidates, *roles: Role) -> Scores:
    asked = candidates.query.asks_for
    return {file.id: 1.0 for file in candidates.files if file.role in roles and file.role != asked}


@feature(scaled=False, fitted=False)
def is_test(candidates: Candidates) -> Scores:
    return _having_role(candidates, Role.TEST)


@feature(scaled=False, fitted=False)
def is_docs(candidates: Candidates) -> Scores:
    return _having_role(candidates, Role.DOCS, Role.EXAMPLE)


@feature(scaled=False, fitted=False)
def is_data(candidates: Candidates) -> Scores:
    return _having_role(candidates, Role.CONFIG, Role.DATA)


@feature(scaled=False, fitted=False)
def is_not_ours(candidates: Candidates) -> Scores:
    return _having_role(candidates, Role.VENDORED, Role.GENERATED)


@feature("the kind of file asked for", scaled=False, fitted=False)
def is_asked_for(candidates: Candidates) -> Scores:
    return {file.id: 1.0 for file in candidates.files if file.role == candidates.query.asks_for}


@feature(scaled=False, fitted=False)
def is_older_version(candidates: Candidates) -> Scores:
    """In `v1/` while `v2/` matches too, and the query doesn't say `v1`."""
    versions = {
        file.id: (match[1], int(match[2]))
        for file in candidates.files
        if (match := _VERSION_FOLDER.match(file.path))
    }
    newest = dict(sorted(versions.values()))
    return {
        file_id: 1.0
        for file_id, (folder, number) in versions.items()
        if number < newest[folder] and f"v{number}" not in candidates.query.identifiers
    }


@feature(scaled=False)
def has_bodies(candidates: Candidates) -> Scores:
    """The share of a file's functions that have a body. A header or an interface only declares its own."""
    scores = {}
    for file in candidates.files:
        functions = [s for s in candidates.index.symbols(file) if s.kind in CALLABLE_KINDS]
        scores[file.id] = sum(not s.declaration for s in functions) / len(functions) if functions else 0.5
    return scores


@feature(scaled=False)
def has_logic(candidates: Candidates) -> Scores:
    """The best matches in a file are in functions of some length, not in one-line wrappers or constants."""
    scores = {}
    for file in candidates.files:
        matching, symbols = candidates.chunk_scores[file.id][0], candidates.index.symbols(file)
        chunks = candidates.lookup.scorer.chunk_terms(file).chunks
        best = [chunks[position].symbol for position in heapq.nlargest(3, matching, key=matching.__getitem__)]
        functions = (symbols[n] for n in best if n != NO_SYMBOL and symbols[n].kind in CALLABLE_KINDS)
        scores[file.id] = math.log1p(min(60, max((s.end_line - s.line for s in functions), default=0))) / 4
    return scores


@feature(scaled=False)
def is_undocumented(candidates: Candidates) -> Scores:
    """The share of a file's lines that are not comments above symbols. An API's front is mostly those."""
    scores = {}
    for file in candidates.files:
        comments = sum(symbol.line - symbol.first_line for symbol in candidates.index.symbols(file))
        scores[file.id] = max(0.0, 1 - comments / max(1, candidates.index.details(file).line_count))
    return scores


@feature(scaled=False, fitted=False)
def is_bundle(candidates: Candidates) -> Scores:
    """A file that repeats the symbols of several much smaller candidates was built from them."""
    holders: dict[tuple[str, int], list[FileEntry]] = {}
    for file in candidates.leaders(Role.SOURCE)[:MAX_BUNDLED]:
        for symbol in candidates.index.symbols(file):
            if symbol.end_line - symbol.line >= BUNDLED_LINES and symbol.kind != "module":
                holders.setdefault((symbol.signature, symbol.end_line - symbol.line), []).append(file)
    parts: dict[int, set[int]] = {}
    for files in holders.values():
        whole = max(files, key=lambda file: file.body_length)
        parts.setdefault(whole.id, set()).update(f.id for f in files if 4 * f.body_length < whole.body_length)
    return {file_id: 1.0 for file_id, smaller in parts.items() if len(smaller) >= 2}


@feature(scaled=False, fitted=False)
def only_declares(candidates: Candidates) -> Scores:
    """A header or a type stub whose implementation, of the same name, is a candidate too."""
    bodies = has_bodies(candidates)
    implemented = {stem_of(f.path) for f in candidates.files if bodies[f.id] > 0.5 and f.role == Role.SOURCE}
    return {
        file.id: 1.0
        for file in candidates.files
        if (not bodies[file.id] or ".d." in file.path.rpartition("/")[2])
        and stem_of(file.path) in implemented
    }
