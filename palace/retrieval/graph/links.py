"""Edges and definitions as they appear in answers."""

from palace.retrieval.definitions import Definition
from palace.retrieval.graph.calls import Edge
from palace_outputs.documents.graph import Link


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
