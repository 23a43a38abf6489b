"""Reads the headings of Markdown and reStructuredText as symbols of the kind `section`."""

import re
from collections.abc import Iterator
from itertools import takewhile

from palace_scanners.facts import NO_SYMBOL, FileFacts, Symbol
from palace_scanners.formats import Format
from palace_scanners.language import Language
from palace_scanners.summaries import first_paragraph, shorten

MAX_TITLE = 120

_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})")
_HASH_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_MARKDOWN_UNDERLINE = re.compile(r" {0,3}(=+|-{2,})\s*$")
_ADORNMENT = re.compile(r"""([=\-~^"'`#*+:._])\1{2,}\s*$""")
_DECORATION = re.compile(r"\s*(?:\[?!\[|<|\||\.\. |:\w+:|[-*] )")

Heading = tuple[int, int, str]
"""Line, level and title."""


class Markdown(Format):
    def facts(self, language: Language, path: str, text: str) -> FileFacts:
        lines = text.split("\n")
        return _facts(lines, list(_markdown_headings(lines)))


class RestructuredText(Format):
    def facts(self, language: Language, path: str, text: str) -> FileFacts:
        lines = text.split("\n")
        return _facts(lines, list(_adorned_headings(lines)))


class PlainText(RestructuredText):
    """Text has no symbols, except that many Sphinx projects keep reStructuredText in `.txt` files."""

    def facts(self, language: Language, path: str, text: str) -> FileFacts:
        return super().facts(language, path, text) if path.lower().endswith(".txt") else FileFacts()


def _markdown_headings(lines: list[str]) -> Iterator[Heading]:
    fence = ""
    start = _front_matter_length(lines)
    for index in range(start, len(lines)):
        line = lines[index]
        marker = _FENCE.match(line)
        if fence:
            if marker and marker[1].startswith(fence) and not line[marker.end() :].strip():
                fence = ""
        elif marker:
            fence = marker[1]
        elif heading := _HASH_HEADING.match(line):
            title = heading[2].rstrip()
            closed = title.rstrip("#")
            yield index + 1, len(heading[1]), closed.rstrip() if closed.endswith(" ") else title
        elif index > start and _MARKDOWN_UNDERLINE.match(line) and lines[index - 1][:1].isalnum():
            yield index, 1 if "=" in line else 2, lines[index - 1].strip()


def _front_matter_length(lines: list[str]) -> int:
    if lines[0].rstrip() != "---":
        return 0
    return next((i + 1 for i in range(1, len(lines)) if lines[i].rstrip() == "---"), 0)


def _adorned_headings(lines: list[str]) -> Iterator[Heading]:
    styles: list[tuple[str, bool]] = []  # a style's level is the order in which it first appears
    for index, underline in enumerate(map(_ADORNMENT.match, lines)):
        if not (underline and index):
            continue
        title = lines[index - 1].strip()
        if not title or _ADORNMENT.match(title) or len(lines[index]) < len(title):
            continue
        style = (underline[1], index > 1 and lines[index - 2] == lines[index])
        if style not in styles:
            styles.append(style)
        yield index, styles.index(style) + 1, title


def _facts(lines: list[str], headings: list[Heading]) -> FileFacts:
    symbols: list[Symbol] = []
    open_sections: list[tuple[int, int]] = []
    last_line = len(lines) - (lines[-1] == "")
    for position, (line, level, title) in enumerate(headings):
        first_line = line - 1 if line > 1 and lines[line - 2 : line - 1] == lines[line : line + 1] else line
        first_line = first_line if lines[first_line - 1].strip() else line
        while open_sections and open_sections[-1][0] >= level:
            symbols[open_sections.pop()[1]].end_line = first_line - 1
        next_line = headings[position + 1][0] - 1 if position + 1 < len(headings) else last_line
        name = shorten(title, MAX_TITLE)
        parent = open_sections[-1][1] if open_sections else NO_SYMBOL
        doc = _prose_summary(lines[line : min(next_line, line + 40)])
        signature = f"{'#' * level} {name}"
        symbols.append(Symbol(name, name, "section", first_line, line, last_line, signature, doc, parent))
        open_sections.append((level, position))
    return FileFacts(doc=next((symbol.doc for symbol in symbols[:2] if symbol.doc), ""), symbols=symbols)


def _prose_summary(lines: list[str]) -> str:
    """The first paragraph that is not a badge, a directive or a list."""
    prose = takewhile(lambda line: not _FENCE.match(line), lines)
    return first_paragraph("" if line[:1] in " " or _DECORATION.match(line) else line for line in prose)
