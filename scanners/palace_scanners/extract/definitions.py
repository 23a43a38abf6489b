"""Builds a file's nested list of symbols from the query's `@definition` matches."""

import re
from bisect import bisect_right

from tree_sitter import Node

from palace_scanners.extract.comments import Comments
from palace_scanners.extract.grammars import (
    Captures,
    Match,
    Settings,
    end_line_of,
    line_of,
    text_before,
    text_of,
)
from palace_scanners.facts import CALLABLE_KINDS, NO_SYMBOL, TYPE_KINDS, Symbol
from palace_scanners.summaries import shorten

MAX_SIGNATURE = 200
MAX_NESTING = 32
"""Deeper definitions are part of their enclosing symbol; their qualified names would grow without bound."""

_MODIFIERS = re.compile(rb"[\sa-z]*")
_ANNOTATION_LINES = re.compile(r"\A(?:\s*(?:@|\[|#\[)[^\n]*\n)+")
_GENERIC_ARGUMENTS = re.compile(r"[<\[(].*", re.DOTALL)
_SEPARATORS = re.compile(r"::|[.\\\s]")


class Outline:
    def __init__(self, source: bytes, matches: list[Match], comments: Comments) -> None:
        self._source = source
        self._comments = comments
        self.symbols: list[Symbol] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._prefixes: dict[int, str] = {}
        once: dict[int, Match] = {}
        for match in matches:
            once.setdefault(_name_node(match[1]).start_byte, match)
        open_symbols: list[int] = []
        for settings, captures in sorted(once.values(), key=_outer_first):
            node = captures["definition"][0]
            while open_symbols and not self._encloses(open_symbols[-1], node):
                open_symbols.pop()
            if len(open_symbols) < MAX_NESTING:
                self._add(settings, captures, open_symbols[-1] if open_symbols else NO_SYMBOL)
                open_symbols.append(len(self.symbols) - 1)

    def scope_at(self, position: int) -> int:
        """The innermost symbol that holds a byte."""
        index = bisect_right(self._starts, position) - 1
        while index != NO_SYMBOL and self._ends[index] <= position:
            index = self.symbols[index].parent
        return index

    def module_at(self, position: int) -> str:
        """The qualified name of the innermost module symbol that holds a byte."""
        index = self.scope_at(position)
        while index != NO_SYMBOL and self.symbols[index].kind != "module":
            index = self.symbols[index].parent
        return "" if index == NO_SYMBOL else self.symbols[index].qualified

    def spans(self) -> list[tuple[int, int]]:
        return list(zip(self._starts, self._ends, strict=True))

    def _encloses(self, index: int, node: Node) -> bool:
        # Two names of one declaration, as in `var a, b int`, are siblings.
        same = (self._starts[index], self._ends[index]) == (node.start_byte, node.end_byte)
        return node.end_byte <= self._ends[index] and not same

    def _add(self, settings: Settings, captures: Captures, parent: int) -> None:
        node, name_node = captures["definition"][0], _name_node(captures)
        body = captures["body"][0] if "body" in captures else None
        name = settings.get("name") or text_of(self._source, name_node).strip("\"'`")
        name = f"{settings.get('before') or ''}{name}"
        owner = self._prefixes.get(parent, "")
        if (written := self._owner(captures)) and not f".{owner}".endswith(f".{written}"):
            owner = f"{owner}.{written}" if owner and self.symbols[parent].kind == "module" else written
        qualified = f"{owner}.{name}" if owner else name
        self._prefixes[len(self.symbols)] = owner if "transparent" in settings else qualified
        kind = settings.get("kind") or "function"
        in_type = parent != NO_SYMBOL and self.symbols[parent].kind in TYPE_KINDS
        if kind == "function" and (in_type or "owner" in captures):
            kind = "method"
        first_line, comment = self._comments.above(line_of(node))
        self.symbols.append(
            Symbol(
                name=name,
                qualified=qualified,
                kind=kind,
                first_line=first_line,
                line=line_of(name_node),
                end_line=end_line_of(node),
                signature=self._signature(node, name_node, body, kind),
                doc=self._comments.doc(comment, body),
                parent=parent,
                private="private" in settings,
                declaration=body is None and kind in CALLABLE_KINDS and kind != "macro",
            )
        )
        self._starts.append(node.start_byte)
        self._ends.append(node.end_byte)

    def _owner(self, captures: Captures) -> str:
        """Return the type that a method belongs to when it is written outside it: `Box` for `*Box[T]`."""
        if "owner" not in captures:
            return ""
        return owner_name(text_of(self._source, captures["owner"][0]))

    def _signature(self, node: Node, name: Node, body: Node | None, kind: str) -> str:
        before = text_before(self._source, node) if node.start_point[1] < MAX_SIGNATURE else b";"
        start = node.start_byte - (len(before) if _MODIFIERS.fullmatch(before) else 0)
        end = min(body.start_byte if body is not None else node.end_byte, start + 8 * MAX_SIGNATURE)
        header = self._source[start:end].decode("utf-8", "ignore")
        # A line that holds the name is no annotation, even if it starts with `@`.
        if name == node or line_of(name) > line_of(node):
            header = _ANNOTATION_LINES.sub("", header)
        if body is None and kind not in CALLABLE_KINDS:
            header = header.partition("\n")[0]
        elif ":\n" in header and "#" in header:
            header = header.partition(":\n")[0]  # Python's block starts after any leading comments
        one_line = " ".join(header.split()).replace("( ", "(").replace(", )", ")").replace(" )", ")")
        return shorten(one_line.rstrip("{:;= "), MAX_SIGNATURE)


def owner_name(written: str) -> str:
    return _SEPARATORS.split(_GENERIC_ARGUMENTS.sub("", written).strip())[-1].strip("*&")


def _name_node(captures: Captures) -> Node:
    return (captures.get("name") or captures["definition"])[0]


def _outer_first(match: Match) -> tuple[int, int, int]:
    node = match[1]["definition"][0]
    return node.start_byte, -node.end_byte, _name_node(match[1]).start_byte
