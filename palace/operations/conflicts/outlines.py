"""Which symbol holds each line of one version of a file."""

from typing import NamedTuple

from palace.operations.conflicts.hunks import Hunk, Lines, filled


class Span(NamedTuple):
    name: str
    lines: range
    """Counted from 0."""
    is_function: bool


class Outline(NamedTuple):
    spans: list[Span]

    def names(self, lines: Lines, span: range) -> list[str]:
        """The symbols that hold these lines. An empty range is the place between two lines."""
        places = [range(n, n + 1) for n in filled(lines, span)] or [range(span.start - 1, span.stop + 1)]
        return [holder.name for place in places if (holder := self._holder(place))]

    def function_around(self, old: Lines, new: Lines, hunk: Hunk) -> str:
        """The function whose body holds the whole hunk, if any. The new version then need not be parsed."""
        holder = self._holder(range(hunk.old.start - 1, hunk.old.stop))
        if not (holder and holder.is_function):
            return ""
        depth = _indentation(old[holder.lines.start])
        return holder.name if all(_indentation(new[n]) > depth for n in filled(new, hunk.new)) else ""

    def _holder(self, place: range) -> Span | None:
        """The outermost function around these lines, or else the innermost symbol."""
        around = [s for s in self.spans if s.lines.start <= place.start and place.stop <= s.lines.stop]
        around.sort(key=lambda span: len(span.lines))
        return next((span for span in reversed(around) if span.is_function), around[0] if around else None)


def outline_of(path: str, text: str) -> Outline:
    """The parser is imported here, because most files have no change in another worktree."""
    from palace_scanners.facts import CALLABLE_KINDS
    from palace_scanners.fingerprints import Fingerprints
    from palace_scanners.time_limit import ParseTimeoutError, time_limit

    try:
        with time_limit():
            parsed = Fingerprints(path, text)
    except ParseTimeoutError:
        return Outline([])
    if len(parsed.lines) != text.count("\n") + 1:  # a notebook's symbols are placed in its cells' lines
        return Outline([])
    return Outline(
        [
            Span(name, range(first - 1, last), unit.symbol is not None and unit.symbol.kind in CALLABLE_KINDS)
            for name, unit in parsed.symbols.items()
            for first, last in unit.ranges
        ]
    )


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
