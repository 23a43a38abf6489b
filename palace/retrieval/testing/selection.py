"""Chooses the tests for a change."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from palace.index.postings import Field
from palace.index.roles import Role, presume
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition, definitions_in
from palace.retrieval.graph.impact import TEST_WORDS, Depths, subject_of
from palace_scanners.facts import NO_SYMBOL, VALUE_KINDS
from palace_scanners.frameworks import frameworks_of
from palace_scanners.languages import language_of
from palace_scanners.terms import identifier_parts

ENOUGH_TESTS = 25
"""Distant tests are added, a depth at a time, while the list stays this short. Beyond it, run them all."""
MAX_PROBED_NAMES = 200
RARE_DEFINERS = 2

_NOT_A_TEST_CASE = re.compile(
    r"(?:^|/)(?:fixtures|testdata|support|helpers?|__mocks__|__snapshots__)/|helpers?\.\w+$"
)


class Selection(NamedTuple):
    paths: list[str]
    commands: list[str]


def select_tests(
    index: Index, changed: Sequence[FileEntry], dependents: Depths, symbols: Sequence[Definition] = ()
) -> Selection:
    """Return the tests to run, best first. A changed file counts whole unless `symbols` has some of its own."""
    return Selection(_ranked(index, list(changed), dependents, whole_files=not symbols), [])


def _ranked(
    index: Index, changed: list[FileEntry], dependents: Depths, *, whole_files: bool = True
) -> list[str]:
    """Tests that are named after the code, call it or import it; then more distant ones if those are few."""
    evidence = {file: math.inf for file in changed if _is_test_case(index, file)}
    tests = [file for file in index.catalog.by_id.values() if _is_test_case(index, file)]
    sources = [file for file in changed if file.role != Role.TEST and language_of(file.path).grammar]
    calling = _calling(index, sources) if whole_files else Counter()
    subjects = {tuple(identifier_parts(subject_of(file.path))) for file in sources}
    folders = {part for file in sources for part in identifier_parts(file.path.rpartition("/")[0])}
    for test in tests:
        words = tuple(part for part in identifier_parts(subject_of(test.path)) if part not in TEST_WORDS)
        nearby = len(folders.intersection(identifier_parts(test.path.rpartition("/")[0])))
        depth = dependents.get(test, 0)
        # A test with a matching name must also depend on the code, unless no file is known to depend on it.
        is_named = words in subjects and (depth > 0 or not dependents)
        if is_named or depth == 1 or (depth and calling[test.id]):
            strength = 2 * is_named + 2 * (depth == 1) + min(2, calling[test.id] / 2) + min(1, nearby / 2)
            evidence.setdefault(test, strength)
    found = sorted(evidence, key=lambda test: (-evidence[test], test.path))
    for depth in sorted(set(dependents.values())):
        ring = [
            file
            for file, d in dependents.items()
            if d == depth and file not in evidence and _is_test_case(index, file)
        ]
        if len(found) + len(ring) > ENOUGH_TESTS:
            found += [] if found else ring[:ENOUGH_TESTS]
            break
        found += ring
    return [test.path for test in found]


def _calling(index: Index, sources: list[FileEntry]) -> Counter[int]:
    """Count, for each file, how many of these files' rarely defined names it calls.

    This finds tests that reach the code through a re-export.
    """
    names = [
        d.symbol.name
        for d in definitions_in(index, sources)
        if d.symbol.parent == NO_SYMBOL and d.symbol.kind not in VALUE_KINDS
    ]
    rare = (
        n for n in names[:MAX_PROBED_NAMES] if len(index.postings(Field.DEFINES, n.lower())) <= RARE_DEFINERS
    )
    return Counter(file_id for name in rare for file_id in index.postings(Field.CALLS, name))


def _is_test_case(index: Index, file: FileEntry) -> bool:
    if file.role != Role.TEST or not language_of(file.path).grammar or _NOT_A_TEST_CASE.search(file.path):
        return False
    if not any(f.is_test_support(file.path) for f in frameworks_of(language_of(file.path))):
        return True
    # A file that only the `roles` setting makes a test follows no convention for names, so its content tells.
    is_declared = presume(file.path).role != Role.TEST
    return is_declared and any(symbol.name.startswith("test") for symbol in index.symbols(file))
