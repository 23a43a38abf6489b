"""The files that depend on symbols: those that use them, and then those that use their users."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from palace.index.snapshot import FileEntry, Index
from palace.retrieval.definitions import Definition, definitions_in
from palace.retrieval.graph.calls import Graph
from palace.retrieval.graph.impact import Depths, nearest_first
from palace.retrieval.graph.walks import Walk
from palace.retrieval.links.requests import requests_to
from palace.retrieval.uses.finder import Use, find_uses
from palace_scanners.facts import CALLABLE_KINDS

DEPTH = 3
MAX_SEARCHED = 40
"""The most symbols whose uses are searched for at each depth. Each search costs about as much as a grep."""


@dataclass
class Dependents:
    depths: Depths = field(default_factory=dict)
    possible: set[FileEntry] = field(default_factory=set)
    """The direct dependents in which no use was resolved."""
    in_text: Counter[str] = field(default_factory=Counter)
    others: int = 0
    unsearched: int = 0
    unfollowed: int = 0
    """Symbols whose own users were not looked for."""


def symbol_dependents(index: Index, targets: Sequence[Definition], depth: int = DEPTH) -> Dependents:
    graph, found = Graph(index), Dependents(unfollowed=max(0, len(targets) - MAX_SEARCHED))
    uses: list[Use] = []
    for target in targets[:MAX_SEARCHED]:
        usage = find_uses(index, graph, target)
        uses += usage.uses
        found.in_text |= usage.in_text
        found.others, found.unsearched = found.others + usage.others, usage.unsearched
    found.depths = dict.fromkeys((use.file for use in uses), 1)
    found.possible = found.depths.keys() - {use.file for use in uses if use.resolved}
    seen = {target.identity for target in targets}
    users = list(_users(index, uses))
    for distance in range(2, depth + 1):
        frontier = list({user.identity: user for user in users if user.identity not in seen}.values())
        seen.update(user.identity for user in frontier)
        found.unfollowed += max(0, len(frontier) - MAX_SEARCHED)
        users = []
        for file, user in _next_ring(index, graph, frontier[:MAX_SEARCHED]):
            found.depths.setdefault(file, distance)
            users += [user] if user else []
    for file in {target.file for target in targets}:
        found.depths.pop(file, None)
        found.in_text.pop(file.path, None)
    found.depths = nearest_first(found.depths)
    return found


def naming(index: Index, files: Iterable[FileEntry]) -> Counter[str]:
    """Count the lines of other files that hold these files' names, as a script or a setting may."""
    counts: Counter[str] = Counter()
    for file in files:
        name = file.path.rpartition("/")[2]
        for other in index.files_with_words(name):
            counts[other.path] += sum(name in line for line in index.lines(other)) if other != file else 0
    return +counts


def _next_ring(
    index: Index, graph: Graph, frontier: list[Definition]
) -> Iterator[tuple[FileEntry, Definition | None]]:
    """Functions are followed through their callers, which is quicker than a search for their names."""
    functions = [each for each in frontier if each.symbol.kind in CALLABLE_KINDS]
    for step in Walk(graph, functions, 1).up():
        if step.edge.resolved:
            yield step.edge.file, step.edge.caller
    for function in functions:
        yield from ((request.file, None) for request in requests_to(index, function) if request.resolved)
    for definition in frontier:
        if definition.symbol.kind not in CALLABLE_KINDS:
            uses = [use for use in find_uses(index, graph, definition).uses if use.resolved]
            yield from ((use.file, None) for use in uses)
            yield from ((user.file, user) for user in _users(index, uses))


def _users(index: Index, uses: list[Use]) -> Iterator[Definition]:
    """The innermost symbol around each resolved use. Subtypes come first, as they inherit any change."""
    defined = {file: list(definitions_in(index, [file])) for file in {use.file for use in uses}}
    for use in sorted(uses, key=lambda use: use.kind not in ("extends", "implements")):
        holding = [d for d in defined[use.file] if d.symbol.first_line <= use.line <= d.symbol.end_line]
        yield from holding[-1:] if use.resolved else ()
