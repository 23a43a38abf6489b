"""Parses a file, and keeps one syntax error from hiding the definitions after it.

A damaged file gets two more tries: as its language repairs it, and with the damaged parts cut into their
top-level declarations, each parsed alone. The try that finds the most definitions is kept.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node, Range, Tree

from palace_scanners.extract.adjustments import SyntaxAdjustments
from palace_scanners.extract.grammars import Captures, Grammar

# A declaration starts without an indent: after a blank line, a finished statement or an indented line.
_BEFORE_DECLARATION = re.compile(
    rb"(?:^|[;}])\r?\n(?=[A-Za-z_@])(?!(?:end|else|fi|done|esac)\b)|^[ \t].*\n(?=[a-z]+ \w)", re.MULTILINE
)


class Parse(NamedTuple):
    root: Node
    matches: list[tuple[int, Captures]]

    @property
    def definitions(self) -> int:
        return len({c["definition"][0].start_byte for _, c in self.matches if "definition" in c})


def best_parse(grammar: Grammar, adjustments: SyntaxAdjustments) -> Parse:
    def whole(tree: Tree) -> Parse:
        return Parse(tree.root_node, grammar.matches(tree))

    source = adjustments.parsable()
    best = whole(grammar.parse(source))
    if best.root.has_error and (repaired := adjustments.repaired(source)) != source:
        second = whole(grammar.parse(repaired))
        if not second.root.has_error or second.definitions > best.definitions:
            best, source = second, repaired
    if best.root.has_error and (cuts := sorted(set(_cuts(best.root, source)))):
        trees = (grammar.parse(source, piece) for piece in _pieces(source, cuts))
        in_pieces = Parse(best.root, [match for tree in trees for match in grammar.matches(tree)])
        if in_pieces.definitions > best.definitions:
            return in_pieces
    return best


def _cuts(root: Node, source: bytes) -> Iterator[int]:
    """Yield the offsets at which a declaration seems to start inside a damaged node."""
    for node in [root] if root.is_error else root.children:
        if node.has_error and not _holds_its_damage(node):
            for found in _BEFORE_DECLARATION.finditer(source, node.start_byte, node.end_byte):
                token = root.descendant_for_byte_range(found.end() - 1, found.end() + 1)
                if token is None or not re.search("string|comment|heredoc", token.type):
                    yield found.end()


def _holds_its_damage(node: Node) -> bool:
    """A namespace or a class with an error in its closed body is better left in one piece."""
    body = node.child_by_field_name("body")
    if body is None or [child for child in node.children if child.has_error] != [body]:
        return False
    closer = body.child(body.child_count - 1) if body.child_count else None
    return closer is not None and closer.type == "}" and not closer.is_missing


def _pieces(source: bytes, cuts: list[int]) -> Iterator[Range]:
    """Every cut is at the start of a line."""
    row = 0
    for start, end in pairwise([0, *cuts, len(source)]):
        end_row = row + source.count(b"\n", start, end)
        yield Range((row, 0), (end_row, end - source.rfind(b"\n", 0, end) - 1), start, end)
        row = end_row
