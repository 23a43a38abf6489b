"""What a file is for. Source comes first, unless the query asks for something else.

No benchmark case has a test or a page as its answer, so a fit would bury them. These weights are set by hand.
"""

import re

from palace.index.roles import Role
from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.registry import feature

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
