"""Lines of code as they appear in answers: from the working tree, with secrets masked."""

import functools
import heapq
import math
import re
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import chain
from types import MappingProxyType

from palace.index.snapshot import FileEntry, Index
from palace.retrieval.search.bm25 import TermWeights
from palace_outputs.document import Excerpt
from palace_scanners.facts import TYPE_KINDS
from palace_scanners.terms import terms_of

MAX_SHOWN_LINE = 1000
"""A window avoids longer lines, which are data rather than code."""
MAX_QUICK_TERMS = 12
MAX_WEIGHED_LINES = 60
PROSE_SHARE = 0.4
"""What a match in a comment or a docstring counts for, since changes are made in the code."""
_OPENING_COMMENT = re.compile(r"(?:/\*(?:[^*]|\*(?!/))*\*/[ \t]*\n|(?:(?://|#(?![a-z\[])).*\n)+)\n+")
_LICENCE = re.compile(r"(?im)^[/*# \t]*(?:copyright\b|spdx-license-identifier|licensed (?:to|under)\b)")
_LICENCE_TERMS = frozenset(terms_of("copyright license licence spdx"))


def excerpt_of(index: Index, file: FileEntry, symbol: str, start: int, end: int) -> Excerpt:
    content = "\n".join(index.lines(file)[max(start, 1) - 1 : max(end, 0)])
    return Excerpt(
        symbol=symbol, start_line=start, end_line=end, content=content, masked=index.is_masked(file, content)
    )


def is_comment(line: str) -> bool:
    """Judged by how the line starts, in any language."""
    return line.lstrip().startswith(("//", "/*", "* ", "*/", "# ", "##")) or line.strip() in ("*", "#")


def licence_length(lines: list[str], weights: TermWeights) -> int:
    """How many of a file's first lines are a licence notice, unless the query is about one."""
    opening = _OPENING_COMMENT.match("\n".join(lines) + "\n")
    if opening and _LICENCE.search(opening[0]) and _LICENCE_TERMS.isdisjoint(weights):
        return opening[0].count("\n")
    return 0


def best_window(
    lines: list[str],
    start: int,
    end: int,
    size: int,
    weights: TermWeights,
    marked: Mapping[int, float] = MappingProxyType({}),
) -> tuple[int, int]:
    """At most `size` lines of a range, around those that match the query best or that are marked."""
    if end - start < size:
        return start, end
    may_match, span = _may_match(tuple(weights)), lines[start - 1 : end]
    held = [
        weights.keys() & terms_of(line) if len(line) <= MAX_SHOWN_LINE and may_match(line) else set()
        for line in span
    ]
    counts, heaviest = Counter(chain.from_iterable(held)), max(weights.values(), default=1.0)
    worth: list[tuple[float, int]] = []
    in_docstring = False
    for offset, (line, terms) in enumerate(zip(span, held, strict=True)):
        value = math.fsum(weights[term] / counts[term] ** 0.5 for term in terms)
        value += 2 * heaviest * marked.get(start + offset, 0.0)
        if value:
            worth.append((value * (PROSE_SHARE if in_docstring or is_comment(line) else 1), offset))
        in_docstring ^= line.count('"""') == 1
    worth = heapq.nlargest(MAX_WEIGHED_LINES, worth, key=lambda pair: round(pair[0], 6))

    def nearby(centre: int) -> float:
        distances = ((value, abs(offset - centre)) for value, offset in worth)
        return round(sum(value * (1 - far / size) for value, far in distances if far <= size // 2), 6)

    centre = max(sorted(offset for _, offset in worth), key=nearby, default=0)
    first = min(max(start, start + centre - size // 2), end - size + 1)
    last = first + size - 1
    while first < last and not lines[first - 1].strip():
        first += 1
    while first < last and not lines[last - 1].strip():
        last -= 1
    return first, last


@functools.lru_cache(maxsize=8)
def _may_match(terms: tuple[str, ...]) -> Callable[[str], bool]:
    """A quick test that spares most lines the stemmer. A stem starts as its word does."""
    starts = {term[: 3 if len(term) > 3 else 1] for term in terms}
    if len(starts) > MAX_QUICK_TERMS:
        return lambda _: True

    def test(line: str) -> bool:
        return not line.isascii() or any(map(line.lower().replace("_", "").__contains__, starts))

    return test


def join_whole_types(index: Index, file: FileEntry, excerpts: list[Excerpt]) -> list[Excerpt]:
    """A class that is all there reads better, and costs less, as one excerpt."""
    lines = index.lines(file)
    shown = {number for excerpt in excerpts for number in range(excerpt.start_line, excerpt.end_line + 1)}
    for symbol in index.symbols(file):
        if symbol.kind in TYPE_KINDS and symbol.line in shown:
            first, last = symbol.first_line, symbol.end_line
            inside = [e for e in excerpts if first <= e.start_line and e.end_line <= last]
            covered = {number for e in inside for number in range(e.start_line, e.end_line + 1)}
            if len(inside) > 1 and all(
                n in covered or not lines[n - 1].strip() for n in range(first, last + 1)
            ):
                whole = excerpt_of(index, file, symbol.qualified, first, last)
                excerpts = [whole if e is inside[0] else e for e in excerpts if e not in inside[1:]]
    return excerpts
