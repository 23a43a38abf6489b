"""The way in: a file's text becomes facts."""

from collections import defaultdict

from palace_scanners.chunks import Chunk, chunks_of
from palace_scanners.extract.extractor import extract
from palace_scanners.facts import NO_SYMBOL, FileFacts, Symbol
from palace_scanners.formats.components import component_facts
from palace_scanners.formats.notebooks import Notebook
from palace_scanners.formats.sections import markdown_facts, restructuredtext_facts
from palace_scanners.languages import Language, language_of


def scan_text(path: str, text: str) -> tuple[Language, FileFacts]:
    language = language_of(path, text)
    if language.name == "notebook":
        return language, Notebook(text).facts()
    if language.name in ("vue", "svelte"):
        return language, component_facts(text)
    if language.grammar:
        return language, extract(language, text, path)
    if language.name == "markdown":
        return language, markdown_facts(text)
    # Many Sphinx projects keep reStructuredText in .txt files.
    if language.name == "restructuredtext" or path.lower().endswith(".txt"):
        return language, restructuredtext_facts(text)
    return language, FileFacts()


def searchable_chunks(language: Language, text: str, symbols: list[Symbol]) -> tuple[list[str], list[Chunk]]:
    """A file's lines as they are searched, and the chunks of them that an answer may show."""
    if language.name == "notebook":
        return Notebook(text).chunks(symbols)
    lines = text.split("\n")
    return lines, chunks_of(lines, symbols)


def changed_symbols(path: str, before: str, after: str) -> list[str]:
    """Those added, edited or removed. A class is listed for its own lines, not for its methods'."""
    if before == after:
        return []
    old, new = _own_lines(path, before), _own_lines(path, after)
    return [name for name in {**new, **old} if old.get(name) != new.get(name)]


def _own_lines(path: str, text: str) -> dict[str, list[str]]:
    lines = text.split("\n")
    symbols = scan_text(path, text)[1].symbols if text else []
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
