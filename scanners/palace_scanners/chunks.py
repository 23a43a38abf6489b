"""Cuts a file into the chunks that are ranked and packed: its symbols, and the lines between them."""

from collections.abc import Iterator

from palace_scanners.facts import CALLABLE_KINDS, NO_SYMBOL, VALUE_KINDS, Fact, Symbol

WINDOW_LINES = 60
"""Text that has no symbols is cut into chunks of about this many lines."""
WHOLE_FUNCTION_LINES = 150
"""A longer function is cut at the functions inside it, as with a JavaScript module written as one closure."""
SMALL_VALUE_LINES = 4
"""Shorter constants and fields stay with their neighbours."""


class Chunk(Fact):
    start_line: int
    end_line: int
    symbol: int
    """The innermost symbol that holds these lines."""


def chunks_of(lines: list[str], symbols: list[Symbol]) -> list[Chunk]:
    """Return a file's chunks in order. No two share a line, and every line with text is in one."""
    children: dict[int, list[int]] = {}
    for index, symbol in enumerate(symbols):
        if _stands_alone(symbol, symbols):
            children.setdefault(symbol.parent, []).append(index)
    return list(_cut(lines, symbols, children, Chunk(1, len(lines), NO_SYMBOL)))


def _cut(
    lines: list[str], symbols: list[Symbol], children: dict[int, list[int]], span: Chunk
) -> Iterator[Chunk]:
    # A nested recursive function would form a reference cycle, keeping `lines` alive until the next GC.
    start, end, owner = span.start_line, span.end_line, span.symbol
    whole = owner != NO_SYMBOL and symbols[owner].kind in CALLABLE_KINDS
    for index in children.get(owner, ()):
        child = symbols[index]
        if child.first_line >= start and child.end_line <= end:
            yield from _windows(lines, start, child.first_line - 1, owner, whole)
            yield from _cut(lines, symbols, children, Chunk(child.first_line, child.end_line, index))
            start = child.end_line + 1
    yield from _windows(lines, start, end, owner, whole)


def _stands_alone(symbol: Symbol, symbols: list[Symbol]) -> bool:
    """Return whether a symbol gets a chunk of its own, instead of staying in its parent's."""
    if symbol.kind in VALUE_KINDS and symbol.end_line - symbol.first_line < SMALL_VALUE_LINES:
        return False
    if symbol.parent == NO_SYMBOL:
        return True
    parent = symbols[symbol.parent]
    if parent.line == symbol.line and symbol.kind != "module":
        return False
    return parent.kind not in CALLABLE_KINDS or parent.end_line - parent.line > WHOLE_FUNCTION_LINES


def _windows(lines: list[str], start: int, end: int, owner: int, whole: bool) -> Iterator[Chunk]:
    """Cut a range of lines into chunks, without blank lines at their ends. `whole` keeps it in one."""
    while start <= end:
        if not lines[start - 1].strip():
            start += 1
            continue
        stop = end if whole or end - start < WINDOW_LINES * 1.5 else _paragraph_end(lines, start)
        last = stop
        while not lines[last - 1].strip():
            last -= 1
        yield Chunk(start, last, owner)
        start = stop + 1


def _paragraph_end(lines: list[str], start: int) -> int:
    limit = start + WINDOW_LINES - 1
    return next((n for n in range(limit, start + WINDOW_LINES // 2, -1) if not lines[n - 1].strip()), limit)
