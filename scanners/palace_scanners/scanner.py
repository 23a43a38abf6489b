"""The way in: a file's text becomes facts."""

from palace_scanners.chunks import Chunk, chunks_of
from palace_scanners.components import component_facts
from palace_scanners.extractor import extract
from palace_scanners.facts import FileFacts, Symbol
from palace_scanners.languages import Language, language_of
from palace_scanners.notebooks import Notebook
from palace_scanners.sections import markdown_facts, restructuredtext_facts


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
