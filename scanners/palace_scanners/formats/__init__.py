"""Readers for files that are not plain source code: prose, schemas, notebooks and components.

A language's row names its reader. `Format` below reads plain source code, and each module here overrides the
steps that differ for its kind of file. Start with `components.py`, which is the smallest.
"""

import functools
import importlib

from palace_scanners.chunks import Chunk, chunks_of
from palace_scanners.extract.extractor import extract
from palace_scanners.facts import FileFacts, Symbol
from palace_scanners.language import Language


class Format:
    has_template = False
    """The text around the code can use the code's names, and other files can use the file as a tag."""

    def code(self, text: str) -> str | None:
        """Return the text that the facts' offsets are in, with the file's lines. None if they have none."""
        return text

    def template_code(self, text: bytes) -> list[tuple[int, int]]:
        """Return the start and end of each expression and tag name in the template, in order."""
        return []

    def facts(self, language: Language, path: str, text: str) -> FileFacts:
        return extract(language, text, path)

    def chunks(self, text: str, symbols: list[Symbol]) -> tuple[list[str], list[Chunk]]:
        """Return the file's lines as they are searched, and the chunks that an answer may show."""
        lines = text.split("\n")
        return lines, chunks_of(lines, symbols)

    def fingerprinted_code(self, language: Language, text: str) -> tuple[Language, str] | None:
        """Return the code whose syntax tree is fingerprinted, or None to fingerprint the file as text."""
        return (language, text) if language.grammar else None


@functools.cache
def format_of(language: Language) -> Format:
    if not language.format:
        return Format()
    module, name = language.format.split(":")
    reader: type[Format] = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    return reader()
