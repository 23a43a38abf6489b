"""The differences between two versions of a file, and where a range of lines was before them."""

import difflib
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

Span = tuple[int, int]
"""A range of lines, counted from 0, without its end."""

MAX_COMPARED_LINES = 5000
_HEADER = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@.*\n", re.MULTILINE)
_OPTIONAL = re.compile(r"[,;\\][ \t\r]*$|,(?=\s*[)\]}])", re.MULTILINE)
_LEAST_MOVED_LINES, _LEAST_MOVED_SHARE, _SHORTEST_TELLING_LINE = 2, 0.6, 8


class Hunk(NamedTuple):
    old_start: int
    old_end: int
    new_start: int
    new_end: int
    is_layout: bool = False


def parse_hunks(patch: str) -> list[Hunk]:
    """Read one file's patch, which has no lines of context."""
    found = list(_hunks_with_text(patch))
    # A diff may cut one reformatted statement into several hunks.
    all_layout = same_but_for_layout(
        [x for _, old, _ in found for x in old], [x for *_, new in found for x in new]
    )
    all_layout = all_layout and not any(
        bool(old) != bool(new) and len(old or new) > 2 for _, old, new in found
    )
    return [hunk._replace(is_layout=all_layout or same_but_for_layout(old, new)) for hunk, old, new in found]


def _hunks_with_text(patch: str) -> Iterable[tuple[Hunk, list[str], list[str]]]:
    parts = _HEADER.split(patch)
    for at in range(1, len(parts), 5):
        old, new = _span(*parts[at : at + 2]), _span(*parts[at + 2 : at + 4])
        lines = parts[at + 4].split("\n")
        yield Hunk(*old, *new), [x[1:] for x in lines if x[:1] == "-"], [x[1:] for x in lines if x[:1] == "+"]


def _span(line: str, count: str | None) -> Span:
    # Git gives an empty range as the line before it.
    start = int(line) - (count != "0")
    return start, start + int(count or 1)


def same_but_for_layout(old: Sequence[str], new: Sequence[str]) -> bool:
    """Say whether lines differ only in spacing, quotes, final commas, or brackets around wrapped lines."""
    before, after = _bare(old), _bare(new)
    if len(old) != len(new):
        before, after = (text.replace("(", "").replace(")", "").replace(",", "") for text in (before, after))
    return before == after


def _bare(lines: Sequence[str]) -> str:
    return "".join(_OPTIONAL.sub("", "\n".join(lines)).split()).replace("'", '"')


def compare(old: list[str], new: list[str]) -> list[Hunk]:
    """Find the hunks between two texts. A very long stretch of differences is taken as one."""
    most = min(len(old), len(new))
    start = next((n for n in range(most) if old[n] != new[n]), most)
    end = next((n for n in range(most - start) if old[-1 - n] != new[-1 - n]), most - start)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if min(len(old), len(new)) > MAX_COMPARED_LINES:
        return [Hunk(start, start + len(old), start, start + len(new))]
    return [
        Hunk(start + a, start + b, start + c, start + d)
        for change, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes()
        if change != "equal"
    ]


def trace_back(span: Span, hunks: Iterable[Hunk]) -> tuple[Span, list[Hunk]]:
    """Return where the lines were before the hunks, and the hunks that touch them, as `git log -L` does."""
    start, end = span
    old_start, old_end = span
    touching = []
    for hunk in hunks:
        if hunk.new_start >= end:
            break
        shift = hunk.old_end - hunk.new_end
        if hunk.new_end <= start:
            old_start = start + shift
        else:
            touching.append(hunk)
            if hunk.new_start <= start:
                old_start = hunk.old_start
        old_end = max(end, hunk.new_end) + shift
    return (old_start, old_end), touching


def removed_copy(lines: Sequence[str], patch: str) -> tuple[float, Span] | None:
    """Find these lines among those that a file's patch removes. Return the share found, and its range."""
    wanted = Counter(bare for line in lines if len(bare := _bare([line])) >= _SHORTEST_TELLING_LINE)
    removed = {
        hunk.old_start + n: line for hunk, old, _ in _hunks_with_text(patch) for n, line in enumerate(old)
    }
    matches = [(number, bare) for number, line in removed.items() if (bare := _bare([line])) in wanted]
    best: tuple[int, Span] = 0, (0, 0)
    for at, (first, _) in enumerate(matches[:200]):
        near = [match for match in matches[at : at + len(lines)] if match[0] < first + len(lines) * 1.2]
        count = (Counter(bare for _, bare in near) & wanted).total()
        if count > best[0]:
            best = count, (first, near[-1][0] + 1)
    count, (start, end) = best
    if count < max(_LEAST_MOVED_LINES, _LEAST_MOVED_SHARE * wanted.total()):
        return None
    return count / wanted.total(), (start, end)
