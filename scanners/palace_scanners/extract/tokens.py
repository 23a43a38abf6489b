"""Turns a syntax tree or plain text into tokens that stay the same when the code is only reformatted.

Fingerprints are hashes of these tokens, so any change to them needs a new `fingerprints.VERSION`.
"""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from palace_scanners.language import Language

_IGNORED = frozenset({"line_continuation", "empty_statement", "string_end"})
_TRANSPARENT = frozenset(
    {"parenthesized_expression", "parenthesized_type", "parenthesized_statements"}
    | {"formal_parameters", "required_parameter", "union_type"}
)
_ROOTS = frozenset({"module", "program", "source_file", "translation_unit", "compilation_unit"})
_SAME_TYPE = {"expression_list": "tuple", "pattern_list": "tuple", "tuple_pattern": "tuple"}
_ANY_SEPARATOR = frozenset({"object_type", "interface_body"})
_FLOWING = frozenset({"jsx_text", "preproc_arg"})
_NUMBERS = frozenset({"integer", "float", "number", "int_literal", "float_literal"})
_STRING_PARTS = ("_content", "_fragment", "escape_sequence", "string_start", "string_end")
_QUOTED = re.compile(rb"""([A-Za-z]*)("{3}|'{3}|"|')(.*)\2""", re.DOTALL)
_ESCAPE = re.compile(rb"""\\(['"])|(\\.)""", re.DOTALL)
_TEXT_TOKEN = re.compile(rb"[\w\x80-\xff]+|\S")
_OPEN, _CLOSE, _NAME = b"\x01", b"\x02", b"\x03"


def without_names(tokens: Iterable[bytes], qualified: str) -> Iterator[bytes]:
    names = {name.encode("utf-8", "replace") for name in qualified.split(".")}
    return (_NAME if token in names else token for token in tokens)


def text_tokens(text: str, *, is_prose: bool) -> Iterator[bytes]:
    """Split text that has no grammar into tokens.

    Line breaks in prose are ignored. In other text, such as YAML, nesting counts but indent width does not.
    """
    indents: list[int] = []
    for line in text.encode("utf-8", "replace").split(b"\n"):
        if not is_prose and line.strip():
            indent = len(line) - len(line.lstrip())
            indents = [*(outer for outer in indents if outer < indent), indent]
            yield _OPEN * len(indents)
        yield from _TEXT_TOKEN.findall(line.replace(b"'", b'"'))


class TreeTokens:
    """Flattens a syntax tree. Markers around each node replace the source's parentheses and indentation."""

    def __init__(self, source: bytes, language: Language, name_starts: set[int]) -> None:
        self._source = source
        self._layout = language.layout
        self._name_starts = name_starts

    def of(self, root: Node) -> Iterator[bytes]:
        pending: list[Node | bytes] = [root]  # not recursion: a long chain of operators is a deep tree
        while pending:
            item = pending.pop()
            if isinstance(item, bytes):
                yield item
            else:
                pending += reversed(self._expand(item))

    def _expand(self, node: Node) -> list[Node | bytes]:
        kind = node.type
        if kind in _IGNORED or "comment" in kind or node.is_missing:
            return []
        if node.start_byte in self._name_starts and not node.child_count:
            return [_NAME]
        if "string" in kind and node.is_named and (literal := self._literal(node)):
            return [literal]
        if not node.child_count or kind.endswith(_STRING_PARTS):
            return self._leaf(node, kind)
        if kind == "expression_statement" and (docstring := self._docstring(node)):
            return [docstring]
        children = self._children(node, kind)
        if kind in _TRANSPARENT:
            return children
        return [_OPEN + _SAME_TYPE.get(kind, kind).encode(), *children, _CLOSE]

    def _leaf(self, node: Node, kind: str) -> list[Node | bytes]:
        text = self._text(node)
        if kind == "string_start":
            text = text.rstrip(b"'\"").lower()
        elif kind.endswith(_STRING_PARTS):
            text = _ESCAPE.sub(rb"\1\2", text)
        elif kind in _NUMBERS:
            text = text.lower()
        elif kind in _FLOWING or not node.is_named or kind in _ROOTS:
            text = b" ".join(text.split())
        return [text] if text else []

    def _children(self, node: Node, kind: str) -> list[Node | bytes]:
        kept: list[Node | bytes] = []
        is_text = ("string" in kind and kind != "concatenated_string") or "heredoc" in kind
        children = [child for child in node.children if "comment" not in child.type]
        position = node.start_byte
        for child in node.children:
            # Some grammars give no node to part of the text.
            gap = self._source[position : child.start_byte]
            if gap := gap if is_text else gap.strip(b" \t\r\n\f\\;"):
                kept.append(gap)
            position = child.end_byte
            if child.type == "empty_statement" and kind.startswith("for_"):
                kept.append(b";")
            elif child.is_named or kind == "ERROR" or not _is_layout(child, kind, children):
                kept.append(child)
        if rest := self._source[position : node.end_byte].strip(b"" if is_text else b" \t\r\n\f\\;"):
            kept.append(rest)
        return kept

    def _docstring(self, statement: Node) -> bytes:
        only = statement.children[0]
        if not self._layout.docstrings or statement.child_count > 1 or only.type != "string":
            return b""
        prefix, _, content = self._literal(only).partition(b'"')
        return prefix + b'"' + b" ".join(content.split()) if prefix or content else b""

    def _literal(self, node: Node) -> bytes:
        """Return a plain string literal in one standard quote style, or empty bytes for any other node."""
        parts = [child for child in node.named_children if "comment" not in child.type]
        if node.type == "concatenated_string":
            pieces = [self._literal(part).partition(b'"') for part in parts]
            if len({piece[:2] for piece in pieces}) == 1 and pieces[0][1]:
                return b"".join([*pieces[0][:2], *(piece[2] for piece in pieces)])
            return b""
        if node.type.endswith(_STRING_PARTS) or not all(part.type.endswith(_STRING_PARTS) for part in parts):
            return b""
        if not (quoted := _QUOTED.fullmatch(self._text(node))):
            return b""
        prefix, quote, content = quoted.groups()
        if self._layout.unordered_string_prefixes:
            prefix = bytes(sorted(prefix.lower().replace(b"u", b"")))
        elif self._layout.quotes_decide_escapes and re.search(rb"[\\$#]", content):
            prefix += quote
        return bytes(prefix + b'"' + (content if b"r" in prefix else _ESCAPE.sub(rb"\1\2", content)))

    def _text(self, node: Node) -> bytes:
        return self._source[node.start_byte : node.end_byte].replace(b"\r\n", b"\n")


def _is_layout(token: Node, parent: str, siblings: list[Node]) -> bool:
    """Return whether a formatter could add or remove this punctuation without changing the meaning."""
    kind = token.type
    if kind == ";":
        return not parent.startswith("for_")
    if kind == ",":
        if parent == "subscript" and sum(sibling.type == "," for sibling in siblings) == 1:
            return False  # `a[b,]` looks up a tuple
        is_last = token == siblings[-1] or (token == siblings[-2] and not siblings[-1].is_named)
        return is_last or parent in _ANY_SEPARATOR
    return kind in ("(", ")", '"', "'") or (kind == "|" and parent == "union_type" and token == siblings[0])
