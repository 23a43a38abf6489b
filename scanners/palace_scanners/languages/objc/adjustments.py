"""Objective-C: hides Apple's macros from the grammar, and reads `alloc` as making an object."""

import re

from tree_sitter import Node

from palace_scanners.extract.grammars import Match
from palace_scanners.facts import FileFacts
from palace_scanners.languages.c import adjustments as c
from palace_scanners.languages.c.preprocessor import without_conditionals, without_preprocessor

_ENUM = re.compile(
    rb"\btypedef[ \t]+(?:NS|CF)_(?:\w+_)?(?:ENUM|OPTIONS)[ \t]*\([\w \t]+,(?=[ \t]*\w+[ \t]*\))"
)
_ANNOTATION = re.compile(
    rb"\b(?<!define )(?:(?:NS|CF)_(?!ENUM|OPTIONS)[A-Z_]+|DEPRECATED_(?:MSG_)?ATTRIBUTE"
    rb"|UI_APPEARANCE_SELECTOR|[A-Z_]{0,30}API_(?:AVAILABLE|UNAVAILABLE|DEPRECATED)[A-Z_]*"
    rb"|(?:FOUNDATION|UIKIT|APPKIT)_(?:EXPORT|EXTERN))\b(?:\((?:[^()]|\([^()]*\)){0,400}+\))?"
)
_NOT_LINE_BREAK = re.compile(rb"[^\n]")
_ALLOCATION = re.compile(r"\.(?:alloc|new)\.\(\)(?:\.init\w*\.\(\))?")


class Adjustments(c.Adjustments):
    def parsable(self) -> bytes:
        text = bytearray(without_conditionals(self.source))
        # `typedef NS_ENUM(int, Size) {` becomes `enum Size {`, with the name where it was.
        for found in _ENUM.finditer(bytes(text)):
            text[found.start() : found.end()] = b"enum".ljust(len(found[0]))
            text[text.index(b")", found.end())] = ord(" ")
        return _ANNOTATION.sub(lambda found: _NOT_LINE_BREAK.sub(b" ", found[0]), bytes(text))

    def repaired(self, parsable: bytes) -> bytes:
        return without_preprocessor(parsable)

    def finish(self, facts: FileFacts) -> None:
        for symbol in facts.symbols:
            if symbol.kind == "method" and not symbol.signature.startswith(("-", "+")):
                symbol.kind = "function"  # It is a C function inside an `@implementation`.
        for call in facts.references.calls:
            call.chain = _as_instance(call.chain)
        for binding in facts.references.bindings:
            binding.chain = _as_instance(binding.chain)

    def _body_around(self, node: Node | None) -> Node | None:
        """C functions and variables inside an `@implementation` belong to the file."""
        while node is not None and node.type in ("implementation_definition", "class_implementation"):
            node = node.parent
        return node

    def _call(self, match: Match) -> Match | None:
        return match if "receiver" in match[1] else super()._call(match)


def _as_instance(chain: str) -> str:
    return _ALLOCATION.sub(".{}", chain).replace("self.class.().", "self.")
