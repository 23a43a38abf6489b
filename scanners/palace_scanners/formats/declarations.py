"""Reads the declarations of schema languages, which have no grammar here, by a table of patterns.

A language's `syntax.py` holds the table. Patterns are matched against one level of the file at a time.
Comments are blanked, and the inside of brackets is replaced by `FILLER`, so a pattern never meets nesting.
"""

import bisect
import importlib
import re
from collections.abc import Iterator

from palace_scanners.facts import NO_SYMBOL, FileFacts, Symbol
from palace_scanners.formats import Format
from palace_scanners.language import Language
from palace_scanners.languages.schema_syntax import FILLER, TOP, Syntax
from palace_scanners.summaries import comment_summary, shorten

MAX_DEPTH = 30
MAX_SIGNATURE = 160

_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_QUOTES = '"`[]'


class Declarations(Format):
    def facts(self, language: Language, path: str, text: str) -> FileFacts:
        syntax = importlib.import_module(f"palace_scanners.languages.{language.name}.syntax").SYNTAX
        reader = _Reader(syntax, text)
        reader.read(TOP, 0, len(text), "", NO_SYMBOL, 0)
        return FileFacts(symbols=reader.symbols)


class _Reader:
    def __init__(self, syntax: Syntax, text: str) -> None:
        self.symbols: list[Symbol] = []
        self._syntax, self._text, self._lines = syntax, text, text.split("\n")
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        self._comment_lines: set[int] = set()
        self._code = re.sub(syntax.hidden, self._hide, text, flags=re.DOTALL)
        self._closers = dict(sorted(_bracket_pairs(self._code)))
        self._openers = list(self._closers)

    def read(self, context: str, start: int, end: int, prefix: str, parent: int, depth: int) -> None:
        level = self._level(start, end)
        matches = [
            (found, rule)
            for rule in self._syntax.rules[context]
            for found in re.finditer(rule.pattern, level, self._syntax.flags)
        ]
        done = 0
        for found, rule in sorted(matches, key=lambda each: each[0].start()):
            if found.start() < done:
                continue
            done, groups = found.end(), found.groupdict()
            owners, owner = prefix, parent
            if groups.get("owner"):
                owners += f"{self._name(found, 'owner', start)}."
            if groups.get("name"):
                owner = len(self.symbols)
                self.symbols.append(self._symbol(found, start, rule.kind, owners, parent))
                owners = f"{self.symbols[-1].qualified}."
            if groups.get("body") and rule.members and depth < MAX_DEPTH:
                first, last = (start + offset for offset in found.span("body"))
                inset = first in self._closers
                self.read(rule.members, first + inset, last - inset, owners, owner, depth + 1)

    def _hide(self, found: re.Match[str]) -> str:
        if found.lastgroup == "string":
            return "'" * len(found[0])
        if found.lastgroup != "comment":
            return found[0]
        first = self._line(found.start())
        if found.start() - self._line_starts[first - 1] == _indent(self._lines[first - 1]):
            self._comment_lines.update(range(first, self._line(found.end() - 1) + 1))
        return re.sub(r"[^\n]", " ", found[0])

    def _level(self, start: int, end: int) -> str:
        """Return this part of the code, with the inside of each pair of brackets filled."""
        parts = []
        while (position := bisect.bisect_left(self._openers, start)) < len(self._openers):
            opener = self._openers[position]
            if (closer := self._closers[opener]) >= end:
                break
            parts += [self._code[start : opener + 1], FILLER * (closer - opener - 1)]
            start = closer
        return "".join(parts) + self._code[start:end]

    def _name(self, found: re.Match[str], group: str, offset: int) -> str:
        return self._text[offset + found.start(group) : offset + found.end(group)].strip(_QUOTES)

    def _symbol(self, found: re.Match[str], offset: int, kind: str, owners: str, parent: int) -> Symbol:
        name = self._name(found, "name", offset)
        start, end = offset + found.start(), offset + found.start() + len(found[0].rstrip())
        first = top = self._line(start)
        floor = self.symbols[parent].line if parent != NO_SYMBOL else 0
        while top - 1 > floor and top - 1 in self._comment_lines:
            top -= 1
        doc = comment_summary(
            "\n".join(line.strip().strip('-"') for line in self._lines[top - 1 : first - 1])
        )
        line = self._line(offset + found.start("name"))
        if line < len(self._line_starts):
            header = self._text[start : min(end, self._line_starts[line])]
        else:
            header = self._text[start:end]
        signature = shorten(" ".join(header.split()).rstrip(" {(;"), MAX_SIGNATURE)
        return Symbol(name, owners + name, kind, top, line, self._line(end - 1), signature, doc, parent)

    def _line(self, offset: int) -> int:
        return bisect.bisect_right(self._line_starts, offset)


def _indent(line: str) -> int:
    return next((column for column, character in enumerate(line) if not character.isspace()), 0)


def _bracket_pairs(code: str) -> Iterator[tuple[int, int]]:
    """Yield the offsets of brackets that pair up. A stray closing bracket is passed over."""
    open_at: list[int] = []
    for found in re.finditer(r"[()\[\]{}]", code):
        if found[0] not in _OPENER_OF:
            open_at.append(found.start())
        elif open_at and code[open_at[-1]] == _OPENER_OF[found[0]]:
            yield open_at.pop(), found.start()
