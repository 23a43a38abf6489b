"""What depends on a file, and which tests would notice a change to it."""

import math
import re
from collections import Counter
from collections.abc import Iterable

from palace.index.postings import Field
from palace.index.roles import Role, presume
from palace.index.scan.linking import repository_files
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import definitions_in
from palace_scanners.facts import NO_SYMBOL, VALUE_KINDS
from palace_scanners.frameworks import frameworks_of
from palace_scanners.imports import RepositoryFiles
from palace_scanners.languages import language_of
from palace_scanners.terms import identifier_parts, terms_of

ENOUGH_TESTS = 25
"""Distant tests are added, a depth at a time, while the list stays this short. Beyond it, run them all."""
MAX_PROBED_NAMES = 200
RARE_DEFINERS = 2

Depths = dict[FileEntry, int]

_TEST_WORDS = frozenset({"test", "tests", "spec", "it"})
_FRONT_DOORS = frozenset({"__init__", "index", "mod", "lib", "main"})
_NOT_A_TEST_CASE = re.compile(
    r"(?:^|/)(?:fixtures|testdata|support|helpers?|__mocks__|__snapshots__)/|helpers?\.\w+$"
)


def file_dependents(
    index: Index, files: Iterable[FileEntry], also: Iterable[FileEntry] = (), most_depth: int = 99
) -> Depths:
    """Return the files that import these, directly or not, nearest first.

    `also` lists direct dependents that no import shows.
    """
    importers: dict[int, list[int]] = {}
    for source, target in index.edges():
        importers.setdefault(target, []).append(source)
    frontier = seen = {file.id for file in files}
    extra = {file.id for file in also}
    depths: Depths = {}
    for depth in range(1, most_depth + 1):
        frontier = ({source for target in frontier for source in importers.get(target, ())} | extra) - seen
        if not frontier:
            break
        seen = seen | frontier
        depths.update(dict.fromkeys((index.catalog.by_id[file_id] for file_id in frontier), depth))
    return nearest_first(depths)


def orphaned_importers(index: Index, gone: list[str]) -> list[FileEntry]:
    """Files that still import a path that no longer exists."""
    now = repository_files(index.connection, index.workspace.root)
    before = RepositoryFiles({**dict.fromkeys(gone, ""), **now.packages}, now.read)
    terms = {term for path in gone if language_of(path).family for term in terms_of(_subject(path))[-1:]}
    orphans = []
    for file_id in {file_id for term in terms for file_id in index.postings(Field.BODY, term)}:
        file = index.catalog.by_id[file_id]
        if (language := language_of(file.path)).family:
            targets = (before.resolve(language, file.path, i) for i in index.import_statements(file))
            if any(target and not any(path in now for path in target.paths) for target in targets):
                orphans.append(file)
    return orphans


def tests_for(
    index: Index, changed: list[FileEntry], dependents: Depths, *, whole_files: bool = True
) -> list[str]:
    """Tests that are named after the code, call it or import it; then more distant ones if those are few."""
    evidence = {file: math.inf for file in changed if _is_test_case(index, file)}
    tests = [file for file in index.catalog.by_id.values() if _is_test_case(index, file)]
    sources = [file for file in changed if file.role != Role.TEST and language_of(file.path).grammar]
    calling = _calling(index, sources) if whole_files else Counter()
    subjects = {tuple(identifier_parts(_subject(file.path))) for file in sources}
    folders = {part for file in sources for part in identifier_parts(file.path.rpartition("/")[0])}
    for test in tests:
        words = tuple(part for part in identifier_parts(_subject(test.path)) if part not in _TEST_WORDS)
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


def _subject(path: str) -> str:
    """What a file is about: its stem, or its folder when the stem says nothing."""
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    return folder.rpartition("/")[2] or stem if stem in _FRONT_DOORS | _TEST_WORDS else stem


def nearest_first(depths: Depths) -> Depths:
    return dict(sorted(depths.items(), key=lambda item: (item[1], item[0].role, item[0].path)))
