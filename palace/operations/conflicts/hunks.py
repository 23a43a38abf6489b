"""Comparing two versions of a file line by line."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

Lines = list[str]


class Hunk(NamedTuple):
    """The lines that one change removes and adds, counted from 0. Either range may be empty."""

    old: range
    new: range


def hunks_between(old: Lines, new: Lines) -> list[Hunk]:
    # Most of a file is the same at both ends, and difflib is slow to find that out.
    start = _equal_lines(old, new)
    end = _equal_lines(old[start:][::-1], new[start:][::-1])
    matcher = SequenceMatcher(None, old[start : len(old) - end], new[start : len(new) - end])
    return [
        Hunk(range(start + old_start, start + old_end), range(start + new_start, start + new_end))
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        if tag != "equal"
    ]


def touch(one: range, other: range) -> bool:
    """Whether two ranges share or adjoin a line, which is when git refuses to merge changes to them."""
    return one.start <= other.stop and other.start <= one.stop


def filled(lines: Lines, numbers: Iterable[int]) -> list[int]:
    return [number for number in numbers if lines[number].strip()]


def missing_from(target: Lines, base: Lines, changed: Lines, hunks: list[Hunk]) -> list[Hunk]:
    """Of the hunks that lead from `base` to `changed`, return those that `target` has not made too."""
    if target == base or not hunks:
        return hunks
    differences = hunks_between(target, changed)
    lacking = {number for each in differences for number in each.new}
    removed = {number for each in hunks_between(base, target) for number in each.old}

    def is_made(hunk: Hunk) -> bool:
        if not removed.issuperset(filled(base, hunk.old)):
            return False
        if added := filled(changed, hunk.new):
            return lacking.isdisjoint(added)
        return not any(touch(hunk.new, each.new) for each in differences)

    return [hunk for hunk in hunks if not is_made(hunk)]


def in_old_lines(span: range, hunks: list[Hunk]) -> range:
    """Translate lines of the new version to the old. A line that is new stands for all that it replaced."""

    def translated(line: int) -> range:
        shift = 0
        for hunk in hunks:
            if line in hunk.new:
                return hunk.old
            if hunk.new.stop <= line:
                shift = hunk.old.stop - hunk.new.stop
        return range(line + shift, line + shift + 1)

    start = translated(span.start).start
    return range(start, translated(span.stop - 1).stop if span else start)


def _equal_lines(old: Lines, new: Lines) -> int:
    unequal = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(unequal, min(len(old), len(new)))
