"""Single lines as answers show them: trimmed, and with the symbol that encloses each."""

from bisect import bisect_right

from palace.index.snapshot import FileEntry, Index
from palace_scanners.facts import NO_SYMBOL

MAX_LINE_CHARACTERS = 160


def enclosing_names(index: Index, file: FileEntry, numbers: list[int]) -> dict[int, str]:
    """For each line, the qualified name of the innermost symbol that holds it, if any."""
    symbols = index.symbols(file)
    starts = [symbol.first_line for symbol in symbols]
    names = {}
    for number in numbers:
        position = bisect_right(starts, number) - 1
        while (
            position != NO_SYMBOL and not symbols[position].first_line <= number <= symbols[position].end_line
        ):
            position = symbols[position].parent
        names[number] = symbols[position].qualified if position != NO_SYMBOL else ""
    return names


def line_text(line: str, column: int) -> str:
    """A line without its indentation. A long one is cut so that the column stays in view."""
    text = line.strip()
    if len(text) <= MAX_LINE_CHARACTERS:
        return text
    start = max(0, min(column - (len(line) - len(line.lstrip())) - 50, len(text) - MAX_LINE_CHARACTERS))
    end = start + MAX_LINE_CHARACTERS
    return f"{'…' if start else ''}{text[start:end]}{'…' if end < len(text) else ''}"
