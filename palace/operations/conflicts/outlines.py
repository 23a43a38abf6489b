"""Which symbol holds each line of one version of a file."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from palace.operations.conflicts.hunks import Hunk, Lines, filled
from palace.version import __version__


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


def outline_of(data_folder: Path, path: str, text: str) -> Outline:
    """A hook is a new process for each edit, so outlines are kept on disk, in at most 256 files.

    Nothing is kept if Palace has no folder in git's directory yet.
    """
    key = hashlib.sha256(f"{__version__}\0{path}\0{text}".encode(errors="replace")).hexdigest()
    file = data_folder / "outlines" / key[:2]
    with suppress(OSError, ValueError, KeyError, TypeError):
        rows = json.loads(file.read_bytes())[key]
        return Outline(
            [Span(name, range(start, stop), is_function) for name, start, stop, is_function in rows]
        )
    outline = _parse(path, text)
    rows = [(span.name, span.lines.start, span.lines.stop, span.is_function) for span in outline.spans]
    with suppress(OSError):
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(json.dumps({key: rows}).encode())  # half a file is not JSON, and is parsed anew
    return outline


def _parse(path: str, text: str) -> Outline:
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
