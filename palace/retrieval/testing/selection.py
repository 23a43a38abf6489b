"""Ranks the test files for a change, and leaves out those that add little."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from palace.index.roles import Role
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition, definitions_in
from palace.retrieval.graph.impact import TEST_WORDS, Depths, subject_of
from palace.retrieval.testing.cases import holds_tests, is_test_file
from palace.retrieval.testing.commands import commands_for
from palace.retrieval.testing.reach import Reach
from palace_scanners.facts import NO_SYMBOL
from palace_scanners.terms import identifier_parts

MAX_TESTS = 25
"""The most tests for one symbol or file. Code that more tests reach needs the whole suite."""
MAX_GUESSED = 5
"""The most tests that are listed only because they import the code through other files."""
SEARCHES_PER_CHANGE = 40
MAX_SEARCHES = 120
LEAST_SHARE = 0.2
"""A test is listed if it has this share of the best test's evidence."""

_EXAMPLE = re.compile(r"(?:^|/)(?:examples|demos|samples)/")
_OF_EXAMPLE = 0.1
_NAMED_FACTOR = 3
_NAMED, _IMPORTS_FILE, _IMPORTS_SYMBOLS_FILE = 0.1, 1.0, 0.02

Evidence = dict[FileEntry, float]


class Selection(NamedTuple):
    paths: list[str]
    commands: list[str]


def select_tests(
    index: Index, changed: Sequence[FileEntry], dependents: Depths, symbols: Sequence[Definition] = ()
) -> Selection:
    """Return the tests to run, best first. A changed file counts whole unless `symbols` names parts of it.

    Each symbol or file gets its own tests, so a well-tested one can't push out those of another.
    """
    edited = [file for file in changed if is_test_file(index, file)]
    code = {file for file in changed if index.language_of(file.path).grammar and file not in edited}
    parts: list[tuple[FileEntry, Definition | None]] = [(d.file, d) for d in symbols if d.file in code]
    parts += [(file, None) for file in sorted(code - {d.file for d in symbols})]
    searches = min(SEARCHES_PER_CHANGE, MAX_SEARCHES // max(1, len(parts)))
    reach, by_subject = Reach(index), _tests_by_subject(index)
    shares: defaultdict[FileEntry, float] = defaultdict(float)
    for file, symbol in parts:
        named = [test for test in by_subject.get(_subject(file), ()) if is_test_file(index, test)]
        evidence = _evidence(index, reach, file, symbol, searches)
        # A test with a matching name must also depend on the code, unless nothing else was found.
        for test in [t for t in named if t in evidence or t in dependents] or ([] if evidence else named):
            evidence[test] = _NAMED_FACTOR * evidence.get(test, 0) + _NAMED
        ranked = sorted(evidence, key=lambda test: (-evidence[test], test.path))[:MAX_TESTS]
        for test in ranked:
            share = evidence[test] / evidence[ranked[0]]
            if share >= LEAST_SHARE or (symbol is None and test in index.importers(file)):
                shares[test] += share
    found = sorted(shares, key=lambda test: (-shares[test], test.path))
    tests = list(dict.fromkeys([*edited, *found])) or _nearest_tests(index, dependents)
    return Selection([test.path for test in tests], commands_for(index, tests))


def _evidence(
    index: Index, reach: Reach, file: FileEntry, symbol: Definition | None, searches: int
) -> Evidence:
    top_level = (d for d in definitions_in(index, [file]) if d.symbol.parent == NO_SYMBOL)
    starts = [symbol] if symbol else sorted(top_level, key=lambda d: d.symbol.line - d.symbol.end_line)
    evidence = reach.tests_of(starts, searches)
    importing = [test for test in index.importers(file) if is_test_file(index, test)]
    for test in [*importing, file] if holds_tests(index, file) else importing:
        evidence[test] = evidence.get(test, 0) + (_IMPORTS_SYMBOLS_FILE if symbol else _IMPORTS_FILE)
    # The tests of an example are the example's own, and only happen to run the code that it imports.
    is_example = _EXAMPLE.search(file.path)
    return {
        test: amount * (_OF_EXAMPLE if _EXAMPLE.search(test.path) and not is_example else 1)
        for test, amount in evidence.items()
    }


def _nearest_tests(index: Index, dependents: Depths) -> list[FileEntry]:
    tests = [file for file in dependents if is_test_file(index, file)]
    least = min((dependents[test] for test in tests), default=0)
    return [test for test in tests if dependents[test] == least][:MAX_GUESSED]


def _tests_by_subject(index: Index) -> dict[tuple[str, ...], list[FileEntry]]:
    groups: dict[tuple[str, ...], list[FileEntry]] = {}
    for file in index.catalog.by_id.values():
        if file.role == Role.TEST:
            groups.setdefault(_subject(file), []).append(file)
    return groups


def _subject(file: FileEntry) -> tuple[str, ...]:
    """The words that `basket.py`, `test_basket.py` and `BasketTest.java` share."""
    return tuple(part for part in identifier_parts(subject_of(file.path)) if part not in TEST_WORDS)
