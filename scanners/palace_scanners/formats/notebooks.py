"""Reads the source cells of Jupyter notebooks, with the JSON file's line numbers. Outputs are never read."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from palace_scanners.chunks import Chunk, chunks_of
from palace_scanners.extract.extractor import extract
from palace_scanners.facts import FileFacts, Symbol
from palace_scanners.formats import Format
from palace_scanners.language import Language
from palace_scanners.languages import BY_NAME

_TOKEN = re.compile(r'("(?:[^"\\\n]++|\\.)*+"?)(\s*+:)?|[{}\[\]]')
_CELL_PATHS = (["", "cells", ""], ["", "worksheets", "", "cells", ""])
_LANGUAGE_PATHS = (["", "metadata", "kernelspec", "language"], ["", "metadata", "language_info", "name"])
_MAX_DEPTH = 7
_MAGIC = re.compile(r"(\s*)(?:%time(?:it)?\s+(?=\w)|(?:\w+\s*=\s*)?(?:%{1,2}[a-z]|!(?!=)).*|[\w.]+\?+$)")
_FOREIGN_CELL = re.compile(r"\s*%%(?!time|capture|prun)")
_INLINE_DATA = re.compile(r";base64,[\w+/=]{100}")
_MAX_OTHER_CHARACTERS = 100
"""A line of the file with more than this beside its source may hold an output, and is not shown."""


class NotebookFormat(Format):
    def code(self, text: str) -> None:
        return None

    def facts(self, language: Language, path: str, text: str) -> FileFacts:
        return _Notebook(text).facts()

    def chunks(self, text: str, symbols: list[Symbol]) -> tuple[list[str], list[Chunk]]:
        return _Notebook(text).chunks(symbols)

    def fingerprinted_code(self, language: Language, text: str) -> None:
        return None


@dataclass
class _Cell:
    kind: str = ""
    strings: list[tuple[int, str]] = field(default_factory=list)
    """The strings that make up the cell's source, each with its line in the file."""


class _Notebook:
    def __init__(self, text: str) -> None:
        self._cells: list[_Cell] = []
        self._is_python = True
        # For each line of the file, the number of characters that are not a cell's source.
        self._other = [len(line) for line in text.split("\n")]
        for line, path, written in _tokens(text):
            if written == "{" and path in _CELL_PATHS:
                self._cells.append(_Cell())
            elif written[0] == '"':
                self._read_string(line, path, written)

    def _read_string(self, line: int, path: list[str], written: str) -> None:
        if path in _LANGUAGE_PATHS:
            self._is_python = "python" in written.lower()
        path = path if path[-1] else path[:-1]
        if self._cells and path[:-1] in _CELL_PATHS:
            if path[-1] == "cell_type":
                self._cells[-1].kind = _decoded(written)
            elif path[-1] in ("source", "input") and not _INLINE_DATA.search(written):
                self._cells[-1].strings.append((line, _decoded(written)))
                self._other[line - 1] -= len(written) + len(", ")

    def _runs(self, cell: _Cell) -> Iterator[list[tuple[int, str]]]:
        """Split a cell's source into runs of consecutive file lines, dropping lines that hold other data."""
        run: list[tuple[int, str]] = []
        for line, piece in cell.strings:
            if self._other[line - 1] <= _MAX_OTHER_CHARACTERS:
                if run and line > run[-1][0] + 1:
                    yield run
                    run = []
                run.append((line, piece))
        if run:
            yield run

    def facts(self) -> FileFacts:
        code: list[str] = []
        # For each line of code: its line of the file, and the first and last of its run.
        file_lines: list[tuple[int, int, int]] = []
        for cell in self._cells if self._is_python else ():
            if cell.kind == "code" and not _FOREIGN_CELL.match("".join(piece for _, piece in cell.strings)):
                for run in self._runs(cell):
                    for line, piece in run:
                        for written in piece.removesuffix("\n").split("\n"):
                            code.append(_without_magic(written))
                            file_lines.append((line, run[0][0], run[-1][0]))
        facts = extract(BY_NAME["python"], "\n".join(code))
        for symbol in facts.symbols:
            symbol.line, first, last = file_lines[symbol.line - 1]
            symbol.first_line = max(file_lines[symbol.first_line - 1][0], first)
            symbol.end_line = min(file_lines[symbol.end_line - 1][0], last)
        for facts_with_lines in (facts.imports, facts.references.calls, facts.references.bindings):
            for fact in facts_with_lines:
                fact.line = file_lines[fact.line - 1][0]
        for imported in facts.imports:
            imported.name_line = file_lines[imported.name_line - 1][0]
        return facts

    def chunks(self, symbols: list[Symbol]) -> tuple[list[str], list[Chunk]]:
        """The file's lines with only the cells' source left, and chunks that hold nothing else."""
        lines = [""] * len(self._other)
        shown = set()
        for line, piece in (pair for cell in self._cells for run in self._runs(cell) for pair in run):
            lines[line - 1] += piece.replace("\n", " ")
            shown.add(line)
        chunks = []
        for chunk in chunks_of(lines, symbols):
            for _, run in groupby(range(chunk.start_line, chunk.end_line + 1), key=shown.__contains__):
                if written := [line for line in run if lines[line - 1].strip()]:
                    chunks.append(Chunk(written[0], written[-1], chunk.symbol))
        return lines, chunks


def _tokens(text: str) -> Iterator[tuple[int, list[str], str]]:
    """Yield each JSON string and opening bracket with its line and the keys that lead to it.

    The `json` module cannot be used for this, because it does not report line numbers.
    """
    keys, line, position = [""], 1, 0
    for token in _TOKEN.finditer(text):
        line += text.count("\n", position, token.start())
        position = token.start()
        if token[2]:
            keys[-1] = token[1][1:-1]
        elif token[0] in ("}", "]"):
            del keys[max(1, len(keys) - 1) :]
        else:
            yield line, keys[: _MAX_DEPTH + 1], token[0]
            if not token[1]:
                keys.append("")


def _decoded(written: str) -> str:
    try:
        return str(json.loads(written, strict=False)).encode("utf-8", "replace").decode()
    except ValueError:
        return ""


def _without_magic(line: str) -> str:
    """IPython's `%time f()` keeps its statement; other magics and shell commands do nothing in Python."""
    magic = _MAGIC.match(line)
    return magic[1] + (line[magic.end() :] or "pass") if magic else line
