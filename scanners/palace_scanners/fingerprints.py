"""Hashes a file and each of its symbols so that reformatting or editing comments changes nothing.

Stored anchors hold these hashes. Raise `VERSION` with any change that shifts them.
"""

import hashlib
import textwrap
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from palace_scanners.extract.adjustments import adjustments_for
from palace_scanners.extract.comments import Comments
from palace_scanners.extract.definitions import Outline
from palace_scanners.extract.grammars import Match, end_line_of, grammar_of, line_of
from palace_scanners.extract.tokens import TreeTokens, text_tokens, without_names
from palace_scanners.facts import FileFacts, Symbol
from palace_scanners.formats import format_of
from palace_scanners.languages import language_of

VERSION = 1

_DECORATORS = frozenset({"decorator", "attribute_item"})


@dataclass
class Unit:
    """A whole file, or every definition of one qualified name, such as overloads or a getter and setter."""

    file: "Fingerprints"
    symbol: Symbol | None
    ranges: list[tuple[int, int]] = field(default_factory=list)
    """The first and last line of each definition, including its decorators."""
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
        """A hash that ignores the symbol's name in its declaration, so that it survives a rename."""
        return self._hashes[0]

    @property
    def nameless_hash(self) -> str:
        """A hash that also ignores uses of the symbol's and its owner's names, as in a recursive call."""
        return self._hashes[1]

    @cached_property
    def _hashes(self) -> tuple[str, str]:
        if self.nodes:
            reader = TreeTokens(self.file.source, self.file.language, self.name_starts)
            tokens = [token for node in self.nodes for token in reader.of(node)]
        else:
            text = self.text.replace(self.symbol.name, "", 1) if self.symbol else self.text
            tokens = list(text_tokens(text, is_prose=self.file.is_prose))
        return digest(tokens), digest(without_names(tokens, self.qualified))


class Fingerprints:
    """The units of one file. Each unit is hashed when its hash is first asked for."""

    def __init__(self, path: str, text: str, declared: str = "") -> None:
        self.path = path
        self.language = language = language_of(path, text, declared)
        self.lines = text.split("\n")
        self.symbols: dict[str, Unit] = {}
        self.whole = Unit(self, None, [(1, len(self.lines))])
        self.scheme = str(VERSION)
        """Hashes made under different schemes can't be compared."""
        self.source = b""
        self.is_prose = language.is_prose or path.lower().endswith(".txt")
        reader = format_of(language)
        if parsed := reader.fingerprinted_code(language, text):
            self.language, code = parsed
            root = self._parse(code)
            if not language.format:  # otherwise the tree covers only part of the file
                self.whole.nodes.append(root)
        else:
            symbols = reader.facts(language, path, text).symbols
            self.lines = reader.chunks(text, symbols)[0]
            for symbol in symbols:
                self._unit(symbol).ranges.append((symbol.first_line, symbol.end_line))

    def fragment_hash(self, text: str, qualified: str) -> str:
        """Hash a piece of code in this file's language.

        This lets an anchor's stored text be hashed again after the grammar has been upgraded.
        """
        if not self.source:
            return digest(text_tokens(text, is_prose=self.is_prose))
        source = textwrap.dedent(text).encode("utf-8", "replace")
        root = grammar_of(self.language).parse(source).root_node
        return digest(without_names(TreeTokens(source, self.language, set()).of(root), qualified))

    def had_hash(self, qualified: str, wanted: str) -> bool:
        """Say whether the file, or a symbol of it, has this hash when it is read in another way.

        An upgrade or the `languages` setting can give a file a grammar, or another one, without any edit.
        """
        return any(
            (unit := reading.symbols.get(qualified) if qualified else reading.whole) and unit.hash == wanted
            for reading in self._other_readings
        )

    @cached_property
    def _other_readings(self) -> list["Fingerprints"]:
        """The file as plain text, and in the language that its name alone gives it."""
        names = {"text", language_of(self.path).name} - {self.language.name}
        return [Fingerprints(self.path, "\n".join(self.lines), name) for name in sorted(names)]

    def _unit(self, symbol: Symbol) -> Unit:
        return self.symbols.setdefault(symbol.qualified, Unit(self, symbol))

    def _parse(self, text: str) -> Node:
        self.source = source = text.encode("utf-8", "replace")
        grammar, adjustments = grammar_of(self.language), adjustments_for(self.language, self.path, source)
        self.scheme = f"{VERSION}.{grammar.language.parse_state_count}"
        tree = grammar.parse(adjustments.parsable())
        found: dict[str, list[Match]] = defaultdict(list)
        for pattern, captures in sorted(grammar.matches(tree), key=lambda match: match[0]):
            if "definition" in captures:
                found["definition"].append((grammar.settings[pattern], captures))
        adjustments.refine(found)
        outline = Outline(source, found["definition"], Comments(source, [], [], []))
        adjustments.finish(FileFacts(symbols=outline.symbols))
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


def _decorators_of(node: Node) -> list[Node]:
    found, before = [], node.prev_named_sibling
    while before is not None and (before.type in _DECORATORS or "comment" in before.type):
        if before.type in _DECORATORS:
            found.append(before)
        before = before.prev_named_sibling
    return found[::-1]
