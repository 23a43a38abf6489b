"""The package's entry points: scan a file, cut it into chunks, and compare two versions of it."""

from collections import defaultdict

from palace_scanners.chunks import Chunk
from palace_scanners.facts import NO_SYMBOL, FileFacts, Symbol
from palace_scanners.formats import format_of
from palace_scanners.language import Language
from palace_scanners.languages import language_of


def scan_text(path: str, text: str, declared: str = "") -> tuple[Language, FileFacts]:
    language = language_of(path, text, declared)
    return language, format_of(language).facts(language, path, text)


def searchable_chunks(language: Language, text: str, symbols: list[Symbol]) -> tuple[list[str], list[Chunk]]:
    """Return a file's lines as they are searched, and the chunks that an answer may show."""
    return format_of(language).chunks(text, symbols)


def changed_symbols(path: str, before: str, after: str, declared: str = "") -> list[str]:
    """Name the symbols that were added, edited or removed. Editing a method does not list its class."""
    if before == after:
        return []
    old, new = _own_lines(path, before, declared), _own_lines(path, after, declared)
    return [name for name in {**new, **old} if old.get(name) != new.get(name)]


def _own_lines(path: str, text: str, declared: str) -> dict[str, list[str]]:
    """Map each symbol's qualified name to its lines, leaving out those of the symbols inside it."""
    lines = text.split("\n")
    symbols = scan_text(path, text, declared)[1].symbols if text else []
    owners = [NO_SYMBOL] * len(lines)
    own: defaultdict[str, list[str]] = defaultdict(list)
    for position, symbol in enumerate(symbols):
        owners[symbol.first_line - 1 : symbol.end_line] = [position] * (
            symbol.end_line - symbol.first_line + 1
        )
        own[symbol.qualified].append(lines[symbol.line - 1].strip())  # several symbols may share that line
    for line, owner in zip(lines, owners, strict=False):
        if owner != NO_SYMBOL and line.strip():
            own[symbols[owner].qualified].append(line.rstrip())
    return own
