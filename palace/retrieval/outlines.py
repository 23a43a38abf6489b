"""Shortens code that is too long for its budget to its start and an outline of the rest."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate

from msgspec.structs import replace

from palace.index.snapshot import FileEntry, Index
from palace_outputs.document import Excerpt
from palace_outputs.documents.code.sources import Section
from palace_outputs.tokens import estimate_tokens
from palace_scanners.facts import NO_SYMBOL, VALUE_KINDS, Symbol
from palace_scanners.summaries import shorten

SECTION_TOKENS = 1200
"""Code that belongs to no member is outlined in ranges of at most about this size."""
HEAD_LINES = 4
"""The most that is shown above an outline of members."""
MIN_GAP_LINES = 4
"""Fewer lines than this between two members are not worth a line of the outline."""
LABEL_CHARACTERS = 60

Fits = Callable[[Excerpt, list[Section]], bool]


def enclosing_symbol(index: Index, file: FileEntry, first: int, last: int) -> Symbol | None:
    """Return the smallest symbol that holds all these lines."""
    holding = (s for s in index.symbols(file) if s.first_line <= first and last <= s.end_line)
    return min(holding, key=lambda symbol: symbol.end_line - symbol.first_line, default=None)


def members_within(index: Index, file: FileEntry, whole: Excerpt) -> list[Symbol]:
    """Return the outermost functions and types inside an excerpt, if they make up most of it."""
    size = whole.end_line - whole.start_line
    inside = [
        symbol
        for symbol in index.symbols(file)
        if whole.start_line <= symbol.line <= symbol.end_line <= whole.end_line
        and symbol.kind not in VALUE_KINDS
        and symbol.qualified != whole.symbol
        # A class that is nearly its whole file would be an outline of one line, so its members stand in.
        and (symbol.parent != NO_SYMBOL or symbol.end_line - symbol.line < 0.8 * size)
    ]
    members: list[Symbol] = []
    for symbol in sorted(inside, key=lambda symbol: (symbol.line, -symbol.end_line)):
        if not members or symbol.line > members[-1].end_line:
            members.append(symbol)
    return members if 2 * sum(each.end_line - each.first_line + 1 for each in members) > size else []


def shortened(whole: Excerpt, start: int, members: list[Symbol], fits: Fits) -> tuple[Excerpt, list[Section]]:
    """Return the excerpt if it fits. Otherwise return its lines from `start`, which is below any comment, as
    far as they fit, and an outline of the others.

    With members, the outline is the answer, and only a few lines come with it. Without them, as many lines
    are shown as fit. If not even one line fits, the result is the smallest that there can be.
    """
    if fits(whole, []):
        return whole, []
    lines = whole.lines()[start - whole.start_line :]
    whole = replace(whole, start_line=start, content="\n".join(lines))
    if fits(whole, []):
        return whole, []
    sections = list(_sections(whole, members))

    def cut(count: int) -> tuple[Excerpt, list[Section]]:
        end = whole.start_line + count - 1
        rest = [section for section in sections if section.end_line > end]
        if rest and rest[0].start_line <= end:
            rest[0] = replace(rest[0], start_line=end + 1, label="continued")
        return replace(whole, end_line=end, content="\n".join(lines[:count]), partial=True), rest

    most = len(lines) - 1
    if members:
        most = min(most, HEAD_LINES, max(1, members[0].first_line - whole.start_line))
    while len(sections) > 1 and not fits(*cut(min(most, 1 if members else HEAD_LINES))):
        sections = [_joined(sections[at : at + 2]) for at in range(0, len(sections), 2)]
    # Doubling first spares measuring half of a huge file.
    limit = 1
    while limit < most and fits(*cut(limit)):
        limit *= 2
    return cut(bisect_left(range(1, min(limit, most) + 1), True, key=lambda count: not fits(*cut(count))))


def _sections(whole: Excerpt, members: list[Symbol]) -> Iterator[Section]:
    lines, start = whole.lines(), whole.start_line
    for member in (*members, None):
        stop = max(start, member.first_line) if member else whole.end_line + 1
        gap = lines[start - whole.start_line : stop - whole.start_line]
        if not members or sum(1 for line in gap if line.strip()) >= MIN_GAP_LINES:
            yield from _split(gap, start)
        if member:
            first = lines[member.line - whole.start_line]
            # The excerpt's secrets are masked, and a name that is not in it may be one of them.
            label = member.name if member.name in whole.content else first.strip()
            yield Section(start_line=member.line, end_line=member.end_line, label=_label(label))
            start = member.end_line + 1


def _split(lines: list[str], start_line: int) -> Iterator[Section]:
    """Split lines into sections, each of which starts at the least indented statement near the limit."""
    totals = [0, *accumulate(estimate_tokens(line) + 1 for line in lines)]

    def depth(at: int) -> tuple[bool, int, int]:
        text = lines[at].lstrip()
        return not text[:1].isalpha(), len(lines[at]) - len(text), -at

    first = 0
    while first < len(lines):
        stop = max(first + 1, bisect_right(totals, totals[first] + SECTION_TOKENS) - 1)
        if stop < len(lines):
            stop = min(range((first + stop) // 2 + 1, stop + 1), key=depth)
        label = _label(next(filter(None, map(str.strip, lines[first:stop])), ""))
        yield Section(start_line=start_line + first, end_line=start_line + stop - 1, label=label)
        first = stop


def _joined(sections: list[Section]) -> Section:
    first, last = sections[0], sections[-1]
    ends = dict.fromkeys((first.label.partition(" … ")[0], last.label.rpartition(" … ")[2]))
    return Section(start_line=first.start_line, end_line=last.end_line, label=" … ".join(ends))


def _label(text: str) -> str:
    return shorten(text, LABEL_CHARACTERS)
