"""A stand-in for a syntax node, for constructs that a grammar leaves as a row of siblings."""

from typing import NamedTuple, cast

from tree_sitter import Node, Point

from palace_scanners.extract.grammars import Match


class _Span(NamedTuple):
    start_byte: int
    end_byte: int
    start_point: Point
    end_point: Point

    @property
    def byte_range(self) -> tuple[int, int]:
        return self.start_byte, self.end_byte


def span(first: Node, last: Node) -> Node:
    """Return a capture from the start of one node to the end of another. It has positions and no children."""
    return cast("Node", _Span(first.start_byte, last.end_byte, first.start_point, last.end_point))


def literal_parts(strings: list[Match], interpolation: str) -> list[Match]:
    """Cut `@text` matches around their children of the type `interpolation`, which are code."""
    parts: list[Match] = []
    for settings, captures in strings:
        string = captures["text"][0]
        holes = [child for child in string.children if child.type == interpolation]
        starts = [(string.start_byte, string.start_point), *((n.end_byte, n.end_point) for n in holes)]
        ends = [*((n.start_byte, n.start_point) for n in holes), (string.end_byte, string.end_point)]
        for (start, start_point), (end, end_point) in zip(starts, ends, strict=True):
            parts.append((settings, {"text": [cast("Node", _Span(start, end, start_point, end_point))]}))
    return parts
