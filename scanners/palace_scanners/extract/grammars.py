"""Loads parsers and queries, and reads the text and lines of syntax nodes.

A grammar is loaded on first use, because compiling some queries takes half a second.
"""

import functools
import importlib
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from palace_scanners.language import LANGUAGES_FOLDER, Language
from palace_scanners.time_limit import ParseTimeoutError, deadline, is_overdue

_CHUNK_BYTES = 4096

Captures = dict[str, list[tree_sitter.Node]]
Settings = dict[str, str | None]
Match = tuple[Settings, Captures]


class GrammarError(OSError):
    """A grammar's library is missing or broken, which says nothing about the file that needed it."""


class Grammar(NamedTuple):
    language: tree_sitter.Language
    query: tree_sitter.Query
    settings: list[Settings]
    """What each pattern says with `#set!`."""

    def parse(self, source: bytes, part: tree_sitter.Range | None = None) -> tree_sitter.Tree:
        parser = tree_sitter.Parser(self.language, included_ranges=[part] if part else None)
        if deadline.get():
            # First parse through a callback that cuts the input off at the deadline. That tree is thrown
            # away, because reading any node's text from it would run the callback again.
            parser.parse(lambda start, _: b"" if is_overdue() else source[start : start + _CHUNK_BYTES])
        if is_overdue():
            raise ParseTimeoutError
        return parser.parse(source)

    def matches(self, tree: tree_sitter.Tree) -> list[tuple[int, Captures]]:
        cursor, root = tree_sitter.QueryCursor(self.query), tree.root_node
        found = cursor.matches(root, progress_callback=is_overdue) if deadline.get() else cursor.matches(root)
        if is_overdue():
            raise ParseTimeoutError
        return found


@functools.cache
def grammar_of(language: Language) -> Grammar:
    module, function = language.grammar.split(":")
    try:
        compiled = tree_sitter.Language(getattr(importlib.import_module(module), function)())
        source = "\n".join((LANGUAGES_FOLDER / name).read_text("utf-8") for name in language.queries)
        query = tree_sitter.Query(compiled, source)
    except Exception as error:
        raise GrammarError(f"The grammar {module} can't be loaded ({error}). Reinstall Palace.") from error
    return Grammar(compiled, query, [query.pattern_settings(i) for i in range(query.pattern_count)])


def text_of(source: bytes, node: Node) -> str:
    return source[node.start_byte : node.end_byte].decode("utf-8", "replace")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def end_line_of(node: Node) -> int:
    row, column = node.end_point
    # Some nodes include their line break, and so end at the start of the next line.
    return max(row + (column > 0), line_of(node))


def text_before(source: bytes, node: Node) -> bytes:
    """Return the text between the start of the node's first line and the node."""
    return source[node.start_byte - node.start_point[1] : node.start_byte]
