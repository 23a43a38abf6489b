"""What a file is for. Source comes first, unless the query asks for something else.

No benchmark case has a test or a page as its answer, so a fit would bury them. These weights are set by hand.
"""

import re

from palace.index.roles import Role
from palace.retrieval.search.bm25 import Scores
from palace.retrieval.search.candidates import Candidates
from palace.retrieval.search.features.registry import feature

_VERSION_FOLDER = re.compile(r"((?:[^/]+/)*?)v(\d{1,4})/")


def _having_role(evidence: Candidates, *roles: Role) -> Scores:
    asked = evidence.query.asks_for
    return {file.id: 1.0 for file in evidence.candidates if file.role in roles and file.role != asked}


@feature(scaled=False, fitted=False)
def is_test(evidence: Candidates) -> Scores:
    return _having_role(evidence, Role.TEST)


@feature(scaled=False, fitted=False)
def is_docs(evidence: Candidates) -> Scores:
    return _having_role(evidence, Role.DOCS, Role.EXAMPLE)


@feature(scaled=False, fitted=False)
def is_data(evidence: Candidates) -> Scores:
    return _having_role(evidence, Role.CONFIG, Role.DATA)


@feature(scaled=False, fitted=False)
def is_not_ours(evidence: Candidates) -> Scores:
    return _having_role(evidence, Role.VENDORED, Role.GENERATED)


@feature("the kind of file asked for", scaled=False, fitted=False)
def is_asked_for(evidence: Candidates) -> Scores:
    return {file.id: 1.0 for file in evidence.candidates if file.role == evidence.query.asks_for}


@feature(scaled=False, fitted=False)
def is_older_version(evidence: Candidates) -> Scores:
    """In `v1/` while `v2/` matches too, and the query doesn't say `v1`."""
    versions = {
        file.id: (match[1], int(match[2]))
        for file in evidence.candidates
        if (match := _VERSION_FOLDER.match(file.path))
    }
    newest = dict(sorted(versions.values()))
    return {
        file_id: 1.0
        for file_id, (folder, number) in versions.items()
        if number < newest[folder] and f"v{number}" not in evidence.query.identifiers
    }
