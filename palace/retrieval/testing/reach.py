"""Follows uses upwards from symbols, and estimates the chance that each test file runs them.

A step from a symbol to its user has a chance, which is high for a resolved call and low for a possible use.
A path's chance is the product of its steps'. The walk takes the likeliest symbol first, so its limited
number of searches is spent where tests are most likely to be found.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from palace.index.roles import Role
from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition
from palace.retrieval.graph.calls import Graph
from palace.retrieval.graph.injection import injected_into
from palace.retrieval.testing.cases import is_inline_test, is_test_file
from palace.retrieval.uses.finder import find_uses
from palace_scanners.facts import CALLABLE_KINDS, TYPE_KINDS

MAX_FILES_PER_SEARCH = 60
"""A name that stands in more files than this is searched for only in those nearest to its definition."""
LEAST_CHANCE = 0.01
NEGLIGIBLE = 0.15
"""The walk stops at symbols whose chance is below this share of the best test's."""

_BY_KIND = {"call": 0.85, "value": 0.7, "extends": 0.5, "implements": 0.3, "write": 0.3, "import": 0.1}
_OTHER_KIND = 0.05
_POSSIBLE = 0.4
_FIXTURE = 0.95
_CONSTRUCTOR, _IMPLICIT_METHOD, _OTHER_MEMBER = 0.95, 0.5, 0.1
"""The chance that code which uses a type runs one of its members, although it doesn't name the member."""
_FOLLOWED_ROLES = (Role.SOURCE, Role.TEST, Role.GENERATED, Role.VENDORED)


class Step(NamedTuple):
    file: FileEntry
    user: Definition | None
    """None for code outside any symbol."""
    chance: float


class Reach:
    """Several walks share one of these, and search for no symbol twice."""

    def __init__(self, index: Index) -> None:
        self._index, self._graph = index, Graph(index)
        self._steps: dict[tuple[int, str], list[Step]] = {}

    def tests_of(self, starts: Sequence[Definition], searches: int) -> dict[FileEntry, float]:
        """Return each test file's evidence: the sum of the chances of the paths that end in it."""
        evidence: defaultdict[FileEntry, float] = defaultdict(float)
        order = count()
        queue = [(-1.0, next(order), start) for start in starts]
        seen = set()
        best = 0.0
        while queue and -queue[0][0] >= max(LEAST_CHANCE, NEGLIGIBLE * best):
            negated, _, symbol = heapq.heappop(queue)
            if symbol.identity in seen or (searches <= 0 and symbol.identity not in self._steps):
                continue
            seen.add(symbol.identity)
            if symbol.identity not in self._steps:
                searches -= 1
                self._steps[symbol.identity] = list(self._steps_from(symbol))
            arrivals: defaultdict[FileEntry, list[float]] = defaultdict(list)
            for file, user, chance in self._steps[symbol.identity]:
                is_inline = user is not None and is_inline_test(self._index, user)
                if is_inline or is_test_file(self._index, file):
                    arrivals[file].append(-negated * chance)
                # A helper in one test file may serve others, but nothing uses a test.
                if (
                    user
                    and not is_inline
                    and not (file in arrivals and "test" in user.symbol.name[:4].lower())
                ):
                    heapq.heappush(queue, (negated * chance, next(order), user))
            for file, chances in arrivals.items():
                # More tests of one symbol take more of its branches, but each adds less than the last.
                chances.sort(reverse=True)
                evidence[file] += sum(chance / rank**1.5 for rank, chance in enumerate(chances, 1))
                best = max(best, chances[0])
        return evidence

    def _steps_from(self, used: Definition) -> Iterator[Step]:
        if receivers := list(injected_into(self._graph.resolver.files, used)):
            yield from (Step(function.file, function, _FIXTURE) for function in receivers)
            return
        owner = self._graph.types.owner(used)
        name = used.symbol.name
        is_constructor = bool(self._graph.constructed_type(used))
        is_implicit = name.startswith("__") and name.endswith("__")
        if owner and owner.symbol.kind in TYPE_KINDS:
            is_override = any(self._graph.types.overridden(used))
            ordinary = _IMPLICIT_METHOD if is_implicit or is_override else _OTHER_MEMBER
            yield Step(owner.file, owner, _CONSTRUCTOR if is_constructor else ordinary)
            if is_constructor or is_implicit:
                return
        skipped = set(self._far_files(used))

        def is_searched(file: FileEntry) -> bool:
            return file.id >= 0 and file.role in _FOLLOWED_ROLES and file not in skipped

        for use in find_uses(self._index, self._graph, used, is_searched).uses:
            chance = _BY_KIND.get(use.kind, _OTHER_KIND) * (1 if use.resolved else _POSSIBLE)
            yield Step(use.file, self._user(use.file, use.line), chance)

    def _far_files(self, used: Definition) -> list[FileEntry]:
        holding = self._index.files_with_words(used.symbol.name)
        if len(holding) <= MAX_FILES_PER_SEARCH:
            return []
        importers = {used.file, *self._index.importers(used.file)}
        folders = set(used.file.path.rpartition(".")[0].split("/"))

        def distance(file: FileEntry) -> tuple[bool, bool, int]:
            shared = len(folders.intersection(file.path.split("/")))
            return file.role not in _FOLLOWED_ROLES, file not in importers, -shared

        return sorted(holding, key=distance)[MAX_FILES_PER_SEARCH:]

    def _user(self, file: FileEntry, line: int) -> Definition | None:
        """Return the outermost function around a line, or else the innermost symbol."""
        around = [
            Definition(file, position, symbol)
            for position, symbol in enumerate(self._index.symbols(file))
            if symbol.first_line <= line <= symbol.end_line and symbol.kind != "module"
        ]
        return next((d for d in around if d.symbol.kind in CALLABLE_KINDS), around[-1] if around else None)
