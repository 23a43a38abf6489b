"""Follows callers or callees several steps out, and turns the edges into the links that answers show."""

from collections.abc import Iterator
from typing import NamedTuple

from palace.retrieval.definitions import Definition
from palace.retrieval.graph.calls import Edge, Graph
from palace_outputs.documents.code.graph import Link

MAX_DEPTH = 6
MAX_FOLLOWED = 60
"""The most symbols followed at each depth. Without a limit, a much-used function reaches everything."""


class Step(NamedTuple):
    edge: Edge
    depth: int
    origin: Definition
    """The symbol whose caller or callee this is."""


class Walk:
    """A breadth-first walk that lists each symbol once, at its least depth. Guesses are not followed."""

    def __init__(self, graph: Graph, starts: list[Definition], depth: int) -> None:
        self._graph, self._starts, self._depth = graph, starts, depth
        self.unattributed = 0
        self.unfollowed = 0

    def up(self) -> list[Step]:
        return self._spread(upwards=True)

    def down(self) -> list[Step]:
        return self._spread(upwards=False)

    def _spread(self, *, upwards: bool) -> list[Step]:
        found: dict[tuple[int, str], Step] = {}
        frontier = self._starts
        for depth in range(1, self._depth + 1):
            steps = [
                Step(e, depth, origin) for origin in frontier for e in self._edges(origin, depth, upwards)
            ]
            reached = []
            for step in sorted(steps, key=lambda step: not step.edge.resolved):
                other = step.edge.caller if upwards else step.edge.target
                identity = other.identity if other else (step.edge.file.id, "")
                if found.setdefault(identity, step) is step and other and step.edge.resolved:
                    reached.append(other)
            frontier = reached[:MAX_FOLLOWED]
            self.unfollowed += len(reached) - len(frontier) if depth < self._depth else 0
        return list(found.values())

    def _edges(self, origin: Definition, depth: int, upwards: bool) -> Iterator[Edge]:
        if not upwards:
            return self._graph.calls_in(origin.file, origin)
        callers = self._graph.callers(origin)
        self.unattributed += callers.unattributed if depth == 1 else 0
        return iter(callers.edges)


def caller_link(edge: Edge, depth: int = 1, via: str = "") -> Link:
    name = edge.caller.symbol.qualified if edge.caller else ""
    return Link(
        symbol=name, path=edge.file.path, line=edge.line, resolved=edge.resolved, depth=depth, via=via
    )


def definition_link(found: Definition, resolved: bool = True, depth: int = 1, via: str = "") -> Link:
    symbol = found.symbol
    return Link(
        symbol=symbol.qualified,
        path=found.file.path,
        line=symbol.line,
        resolved=resolved,
        depth=depth,
        via=via,
    )
