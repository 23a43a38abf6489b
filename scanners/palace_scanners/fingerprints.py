"""What code says, whatever its layout: a hash for a file and for each of its symbols.

Stored anchors hold these hashes. Raise `VERSION` with any change that shifts them.
"""

import hashlib
import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from palace_scanners.extract.adjustments import adjustments_for
from palace_scanners.extract.comments import Comments
from palace_scanners.extract.definitions import Outline
from palace_scanners.extract.grammars import Match, end_line_of, grammar_of, line_of
from palace_scanners.facts import FileFacts, Symbol
from palace_scanners.languages import BY_NAME, Language, language_of
from palace_scanners.scanner import scan_text, searchable_chunks

VERSION = 1

_DECORATORS = frozenset({"decorator", "attribute_item"})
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
_QUOTES_DECIDE_ESCAPES = frozenset({"ruby", "php", "bash"})
_TEXT_TOKEN = re.compile(rb"[\w\x80-\xff]+|\S")
_SCRIPT = re.compile(r"""<script(?:\s(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)?>(.*?)(?:</script|\Z)""", re.DOTALL)
_PROSE = (".md", ".markdown", ".mdx", ".rst", ".rest", ".txt")
_OPEN, _CLOSE, _NAME = b"\x01", b"\x02", b"\x03"


@dataclass
class Unit:
    """A whole file, or every definition of one qualified name, such as overloads or a getter and setter."""

    file: "Fingerprints"
    symbol: Symbol | None
    ranges: list[tuple[int, int]] = field(default_factory=list)
    """First and last lines, with decorators."""
    nodes: list[Node] = field(default_factory=list)
    name_starts: set[int] = field(default_factory=set)

    @property
    def qualified(self) -> str:
        return self.symbol.qualified if self.symbol else ""

    @property
    def line(self) -> int:
        return self.symbol.line if self.symbol else 0

    @property
    def text(self) -> str:
        return "\n".join(line for first, last in self.ranges for line in self.file.lines[first - 1 : last])

    @property
    def hash(self) -> str:
        """Blind to the name where it is declared."""
        return self._hashes[0]

    @property
    def nameless_hash(self) -> str:
        """Blind to every use of its own name and its owner's: recursion, a Go receiver, a constructor."""
        return self._hashes[1]

    @cached_property
    def _hashes(self) -> tuple[str, str]:
        if self.nodes:
            reader = _Tokens(self.file.source, self.file.language, self.name_starts)
            tokens = [token for node in self.nodes for token in reader.of(node)]
        else:
            text = self.text.replace(self.symbol.name, "", 1) if self.symbol else self.text
            tokens = list(_text_tokens(text, is_prose=self.file.path.lower().endswith(_PROSE)))
        return digest(tokens), digest(_without_names(tokens, self.qualified))


class Fingerprints:
    """One file's units. Each is hashed when first asked."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.language = language = language_of(path, text)
        self.lines = text.split("\n")
        self.symbols: dict[str, Unit] = {}
        self.whole = Unit(self, None, [(1, len(self.lines))])
        self.scheme = str(VERSION)
        """Hashes made under different schemes can't be compared."""
        self.source = b""
        if language.name in ("vue", "svelte"):
            self.language = BY_NAME["tsx" if re.search("lang=.[jt]sx", text) else "typescript"]
            self._parse(_scripts(text))
        elif language.grammar and language.name != "notebook":
            self.whole.nodes.append(self._parse(text))
        else:
            symbols = scan_text(path, text)[1].symbols
            if language.name == "notebook":
                self.lines = searchable_chunks(language, text, symbols)[0]
            for symbol in symbols:
                self._unit(symbol).ranges.append((symbol.first_line, symbol.end_line))

    def fragment_hash(self, text: str, qualified: str) -> str:
        """Of lines cut from any file of this language, so that old text can be hashed by today's grammar."""
        if not self.source:
            return digest(_text_tokens(text, is_prose=self.path.lower().endswith(_PROSE)))
        source = textwrap.dedent(text).encode("utf-8", "replace")
        root = grammar_of(self.language).parse(source).root_node
        return digest(_without_names(_Tokens(source, self.language, set()).of(root), qualified))

    def _unit(self, symbol: Symbol) -> Unit:
        return self.symbols.setdefault(symbol.qualified, Unit(self, symbol))

    def _parse(self, text: str) -> Node:
        self.source = source = text.encode("utf-8", "replace")
        grammar, dialect = grammar_of(self.language), adjustments_for(self.language, self.path, source)
        self.scheme = f"{VERSION}.{grammar.language.parse_state_count}"
        tree = grammar.parse(dialect.parsable())
        found: dict[str, list[Match]] = defaultdict(list)
        for pattern, captures in sorted(grammar.matches(tree), key=lambda match: match[0]):
            if "definition" in captures:
                found["definition"].append((grammar.settings[pattern], captures))
        dialect.refine(found)
        outline = Outline(source, found["definition"], Comments(source, [], [], []))
        dialect.finish(FileFacts(symbols=outline.symbols))
        by_span = defaultdict(list)
        for _, captures in found["definition"]:
            by_span[captures["definition"][0].byte_range].append(captures)
        for symbol, span in zip(outline.symbols, outline.spans(), strict=True):
            node, unit = by_span[span][0]["definition"][0], self._unit(symbol)
            nodes = [*_decorators_of(node), node]
            unit.nodes += nodes
            unit.ranges.append((line_of(nodes[0]), end_line_of(node)))
            unit.name_starts.update(name.start_byte for c in by_span[span] for name in c.get("name", ()))
        return tree.root_node


def digest(tokens: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(tokens)).hexdigest()[:16]


def _without_names(tokens: Iterable[bytes], qualified: str) -> Iterator[bytes]:
    names = {name.encode("utf-8", "replace") for name in qualified.split(".")}
    return (_NAME if token in names else token for token in tokens)


def _scripts(component: str) -> str:
    """The script blocks of a component, on their true lines."""
    parts, position = [], 0
    for block in _SCRIPT.finditer(component):
        parts += ["\n" * component.count("\n", position, block.start(1)), block[1], ";"]
        position = block.end(1)
    return "".join(parts)


def _decorators_of(node: Node) -> list[Node]:
    found, before = [], node.prev_named_sibling
    while before is not None and (before.type in _DECORATORS or "comment" in before.type):
        if before.type in _DECORATORS:
            found.append(before)
        before = before.prev_named_sibling
    return found[::-1]


def _text_tokens(text: str, *, is_prose: bool) -> Iterator[bytes]:
    """Prose may be wrapped anew. Elsewhere, as in YAML, nesting counts but the indent's width doesn't."""
    indents: list[int] = []
    for line in text.encode("utf-8", "replace").split(b"\n"):
        if not is_prose and line.strip():
            indent = len(line) - len(line.lstrip())
            indents = [*(outer for outer in indents if outer < indent), indent]
            yield _OPEN * len(indents)
        yield from _TEXT_TOKEN.findall(line.replace(b"'", b'"'))


class _Tokens:
    """A tree as a flat list. The tree's own brackets stand in for parentheses and indentation."""

    def __init__(self, source: bytes, language: Language, name_starts: set[int]) -> None:
        self._source = source
        self._language = language.name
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
        if self._language != "python" or statement.child_count > 1 or only.type != "string":
            return b""
        prefix, _, content = self._literal(only).partition(b'"')
        return prefix + b'"' + b" ".join(content.split()) if prefix or content else b""

    def _literal(self, node: Node) -> bytes:
        """A string with nothing interpolated, in one quote style. Nothing for any other node."""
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
        if self._language == "python":
            prefix = bytes(sorted(prefix.lower().replace(b"u", b"")))
        elif self._language in _QUOTES_DECIDE_ESCAPES and re.search(rb"[\\$#]", content):
            prefix += quote
        return bytes(prefix + b'"' + (content if b"r" in prefix else _ESCAPE.sub(rb"\1\2", content)))

    def _text(self, node: Node) -> bytes:
        return self._source[node.start_byte : node.end_byte].replace(b"\r\n", b"\n")


def _is_layout(token: Node, parent: str, siblings: list[Node]) -> bool:
    kind = token.type
    if kind == ";":
        return not parent.startswith("for_")
    if kind == ",":
        if parent == "subscript" and sum(sibling.type == "," for sibling in siblings) == 1:
            return False  # `a[b,]` looks up a tuple
        is_last = token == siblings[-1] or (token == siblings[-2] and not siblings[-1].is_named)
        return is_last or parent in _ANY_SEPARATOR
    return kind in ("(", ")", '"', "'") or (kind == "|" and parent == "union_type" and token == siblings[0])
