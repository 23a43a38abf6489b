"""Shows the differences in a file as hunks: excerpts of the new text that carry the old lines."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from palace.index.roles import Role
from palace.index.snapshot import FileEntry
from palace.retrieval.review.comparison import Comparison, Difference, Version
from palace_outputs.blocks import MASK
from palace_outputs.document import Edit, Excerpt
from palace_outputs.documents.code.review import RemainingUse, Review
from palace_scanners.facts import CALLABLE_KINDS, Symbol

CONTEXT_LINES = 3
WHOLE_SYMBOL_LINES = 20
"""A function of at most this many lines is shown whole around an edit."""
MAX_HUNK_LINES = 60
"""A longer hunk is cut into several, so that a budget can take a part of it."""
MAX_REMOVED_LINES = 30
MAX_REMOVED_CHARACTERS = 400
MAX_NAMES = 3

Hunks = Mapping[str, Sequence[Excerpt]]


def hunks_of(comparison: Comparison) -> list[Excerpt]:
    """In the order of the file. No line is in two hunks. Without old text, a hunk is a plain excerpt."""
    new = comparison.new
    groups: list[tuple[range, list[Difference]]] = []
    for difference in filter(lambda each: _is_visible(comparison, each), comparison.differences):
        window, held = _window(new, difference.new), [difference]
        while groups and window.start <= groups[-1][0].stop + 1:
            earlier, its_own = groups.pop()
            window = range(min(earlier.start, window.start), max(earlier.stop, window.stop))
            held = its_own + held
        groups.append((window, held))
    return [
        _hunk(comparison, part, own)
        for window, held in groups
        for part in _parts(new, window)
        if (own := list(_within(held, part, is_last=part.stop == window.stop)))
    ]


def _is_visible(comparison: Comparison, difference: Difference) -> bool:
    """A difference in blank lines alone, or in a notebook's outputs, is not worth a hunk."""
    return not (comparison.old.is_ignored(difference.old) and comparison.new.is_ignored(difference.new))


def _enclosing(version: Version, edited: range) -> Symbol | None:
    """The innermost symbol that holds the lines, or both sides of the place where lines were removed."""
    first, last = (edited.start + 1, edited.stop) if edited else (edited.start, edited.start + 1)
    holding = (s for s in reversed(version.symbols) if s.first_line <= first and last <= s.end_line)
    return next(holding, None)


def _window(version: Version, edited: range) -> range:
    start, stop = max(0, edited.start - CONTEXT_LINES), min(len(version.lines), edited.stop + CONTEXT_LINES)
    symbol = _enclosing(version, edited)
    if symbol and symbol.kind in CALLABLE_KINDS:
        start, stop = max(start, symbol.first_line - 1), min(stop, symbol.end_line)
        if symbol.end_line - symbol.line < WHOLE_SYMBOL_LINES:
            start, stop = min(start, symbol.line - 1), min(symbol.end_line, len(version.lines))
    elif symbol is None or symbol.kind == "section":  # the neighbours say little about such an edit
        start, stop = max(0, edited.start - 2), min(len(version.lines), edited.stop + 2)
    while start < edited.start and not version.compared_lines[start].strip():
        start += 1
    while stop > edited.stop and not version.compared_lines[stop - 1].strip():
        stop -= 1
    return range(start, stop)


def _parts(version: Version, window: range) -> Iterator[range]:
    """Cut a long window, where possible at the start of a symbol."""
    while len(window) > MAX_HUNK_LINES:
        offsets = (symbol.first_line - 1 - window.start for symbol in version.symbols)
        size = max((n for n in offsets if MAX_HUNK_LINES // 3 <= n <= MAX_HUNK_LINES), default=MAX_HUNK_LINES)
        yield window[:size]
        window = window[size:]
    yield window


def _within(differences: list[Difference], part: range, *, is_last: bool) -> Iterator[Difference]:
    """The differences in a part of a window. Old lines go with the first of their new lines."""
    for old, new in differences:
        shared = range(max(new.start, part.start), min(new.stop, part.stop))
        if new.start in part or (is_last and new.start == part.stop):
            yield Difference(old, shared)
        elif shared:
            yield Difference(range(old.stop, old.stop), shared)


def _hunk(comparison: Comparison, window: range, differences: list[Difference]) -> Excerpt:
    new = comparison.new
    edits = [_edit(comparison, each) for each in differences] if comparison.old.text else []
    lines = new.masked_lines[window.start : window.stop]
    holders = [symbol for each in differences for symbol in _holders(new, each.new)]
    names = list(dict.fromkeys(symbol.qualified for symbol in holders))
    hunk = Excerpt(
        symbol=", ".join(names[:MAX_NAMES]) + (", …" if len(names) > MAX_NAMES else ""),
        start_line=window.start + 1,
        end_line=window.stop,
        content="\n".join(lines),
        partial=any(s.line <= window.start or window.stop < s.end_line for s in holders),
        masked=lines != new.lines[window.start : window.stop],
        edits=edits,
    )
    for secret in new.secrets | comparison.old.secrets:  # a heading or a key can hold one
        hunk.symbol = hunk.symbol.replace(secret, MASK)
    return hunk


def _holders(version: Version, edited: range) -> list[Symbol]:
    """The symbol around an edit, or else the outermost ones that the edit overlaps."""
    if symbol := _enclosing(version, edited):
        return [symbol]
    overlapping = {
        position: s
        for position, s in enumerate(version.symbols)
        if s.first_line <= edited.stop and edited.start <= s.end_line - bool(edited)
    }
    return [s for s in overlapping.values() if s.parent not in overlapping]


def _edit(comparison: Comparison, difference: Difference) -> Edit:
    old, new = difference
    return Edit(
        line=new.start + 1,
        added=len(new),
        old_line=old.start + 1,
        removed=[_old_line(comparison, position) for position in old[:MAX_REMOVED_LINES]],
        more_removed=len(old[MAX_REMOVED_LINES:]),
    )


def _old_line(comparison: Comparison, position: int) -> str:
    """A value may be recognisable as a secret in the new version alone, as when it gains a telling name."""
    line = comparison.old.masked_lines[position].removesuffix("\r")
    for secret in sorted(comparison.new.secrets, key=len, reverse=True):
        line = line.replace(secret, MASK)
    return line if len(line) <= MAX_REMOVED_CHARACTERS else f"{line[:MAX_REMOVED_CHARACTERS]}…"


def in_turns(hunks: Hunks, files: Mapping[str, FileEntry]) -> list[tuple[str, Excerpt]]:
    """The order in which hunks get room: source first, and each file's first hunk before any second one."""
    turns = [(path, turn, hunk) for path, own in hunks.items() for turn, hunk in enumerate(own)]
    turns.sort(key=lambda each: (files[each[0]].role != Role.SOURCE, each[1]))
    return [(path, hunk) for path, _, hunk in turns]


def without_repeats(review: Review, shown: Hunks) -> Review:
    """Drop the text of the uses that a hunk shows."""

    def brief(use: RemainingUse) -> RemainingUse:
        hunks = shown.get(use.path, ())
        return replace(use, text="") if any(h.start_line <= use.line <= h.end_line for h in hunks) else use

    names = [replace(name, uses=list(map(brief, name.uses))) for name in review.changed_names]
    return replace(review, changed_names=names)
