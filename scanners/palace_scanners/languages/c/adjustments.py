"""Finds the names in C and C++ declarations.

A name can be nested at any depth in its declarator, and only the declarator tells a function from a variable.
A query can express neither.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from palace_scanners.chains import COLLECTION
from palace_scanners.extract.adjustments import Found, SyntaxAdjustments
from palace_scanners.extract.definitions import owner_name
from palace_scanners.extract.grammars import Match, text_of
from palace_scanners.facts import FileFacts
from palace_scanners.languages.c import is_header
from palace_scanners.languages.c.preprocessor import without_preprocessor

_NAMES = frozenset(
    {"identifier", "field_identifier", "type_identifier", "primitive_type", "namespace_identifier"}
    | {"operator_name", "operator_cast", "destructor_name"}
)
_FILE_LEVEL = frozenset({"translation_unit", "declaration_list", "linkage_specification", "ERROR"})
_WRAPPERS = frozenset({"template_declaration", "friend_declaration"})
_NEUTRAL = frozenset({"parenthesized_declarator", "attributed_declarator", "init_declarator"})
_KEYWORDS = frozenset({"if", "for", "while", "switch", "catch", "return", "sizeof", "decltype"})
_RESERVED = frozenset(
    {
        "struct",
        "union",
        "enum",
        "typedef",
        "static",
        "extern",
        "const",
        "volatile",
        "void",
        "char",
        "short",
        "int",
    }
    | {"long", "float", "double", "signed", "unsigned", "else", "do", "case", "goto", "break", "continue"}
    | (_KEYWORDS - {"catch", "decltype"})
)
"""These are never names, whatever a damaged tree says."""


class _Declared(NamedTuple):
    name: Node
    owner: Node | None
    form: str
    """The type of the innermost declarator: `int *f()` is a function, and `int (*f)()` a pointer."""


def _declared(node: Node | None) -> _Declared | None:
    owner, form = None, ""
    while node is not None and node.type not in _NAMES:
        if node.type.endswith("_declarator") and node.type not in _NEUTRAL:
            form = node.type
        owner = node.child_by_field_name("scope") or owner
        inner = node.child_by_field_name("declarator") or node.child_by_field_name("name")
        node = inner or next((c for c in node.named_children if c.type != "ms_call_modifier"), None)
    if node is None or node.is_missing:
        return None
    return _Declared(node, owner, "function_declarator" if node.type == "operator_cast" else form)


class Adjustments(SyntaxAdjustments):
    def parsable(self) -> bytes:
        return without_preprocessor(self.source)

    def refine(self, found: Found) -> None:
        found["definition"] = [each for match in found["definition"] for each in _by_namespace(match)]
        for main, refined in (
            ("definition", self._definition),
            ("binding", self._binding),
            ("call", self._call),
        ):
            found[main] = [kept for match in found[main] if (kept := refined(match))]

    def finish(self, facts: FileFacts) -> None:
        # The names of `namespace a::b` were read as siblings.
        for position, (outer, inner) in enumerate(pairwise(facts.symbols)):
            if outer.kind == inner.kind == "module" and outer.signature == inner.signature:
                inner.parent = position if outer.line == inner.line else inner.parent

    def _definition(self, match: Match) -> Match | None:
        settings, captures = dict(match[0]), match[1]
        node = outer = captures["definition"][0]
        if "declarator" not in captures:
            is_enumerator = node.type == "enumerator"  # a macro may well redefine a keyword
            return None if is_enumerator and text_of(self.source, captures["name"][0]) in _RESERVED else match
        if (declared := _declared(captures["declarator"][0])) is None:
            return None
        while (parent := outer.parent) is not None and parent.type in _WRAPPERS:
            if parent.type == "friend_declaration" and node.type != "function_definition":
                return None
            outer = parent
        if node.type == "function_definition" and not declared.form:
            declared = _made_by_macro(node) or declared
        name = text_of(self.source, declared.name)
        if declared.name.type == "operator_cast":
            name = name.partition("(")[0]
        name = settings["name"] = " ".join(name.split())
        if name in _RESERVED:
            return None
        captures = {**captures, "definition": [outer], "name": [declared.name]}
        if declared.owner is not None:
            captures["owner"] = [declared.owner]
        if "kind" not in settings:
            parent = self._body_around(parent)
            settings["kind"] = self._kind(node, parent, declared, name)
            if self._is_internal(node, parent):
                settings["private"] = None
        return (settings, captures) if settings["kind"] else None

    def _body_around(self, node: Node | None) -> Node | None:
        """Return the node that decides what a declaration is, given the declaration's parent."""
        return node

    def _kind(self, node: Node, body: Node | None, declared: _Declared, name: str) -> str | None:
        in_type = body is not None and body.type == "field_declaration_list"
        is_definition = node.type == "function_definition"
        if name in _KEYWORDS or not (in_type or body is None or body.type in _FILE_LEVEL):
            return None
        if declared.form != "function_declarator":
            return None if is_definition else "field" if in_type or declared.owner else "variable"
        if name == self._type_name(declared, body):
            return "constructor"
        # In a source file, a prototype says nothing that the definition doesn't.
        return "function" if is_definition or in_type or is_header(self.path) else None

    def _type_name(self, declared: _Declared, body: Node | None) -> str:
        holder = body.parent if body is not None and body.type == "field_declaration_list" else None
        name = declared.owner
        if name is None and holder is not None and (named := _declared(holder.child_by_field_name("name"))):
            name = named.name
        return owner_name(text_of(self.source, name)) if name is not None else ""

    def _is_internal(self, node: Node, body: Node | None) -> bool:
        if is_header(self.path) or body is None or body.type not in _FILE_LEVEL:
            return False
        space = body.parent
        if space and space.type == "namespace_definition" and not space.child_by_field_name("name"):
            return True
        specifiers = (child for child in node.children if child.type == "storage_class_specifier")
        return any(text_of(self.source, specifier) == "static" for specifier in specifiers)

    def _binding(self, match: Match) -> Match | None:
        settings, captures = match
        node = captures["binding"][0]
        if (declared := _declared(node)) is None or declared.owner is not None:
            return None
        if declared.form == "function_declarator" and not _is_local_object(node):
            return None
        captures = {**captures, "binding": [declared.name]}
        if "type" in captures and captures["type"][0].type == "placeholder_type_specifier":
            del captures["type"]
        elif "type" in captures:
            captures["type"] = [_tag(captures["type"][0])]
            settings = {"then": COLLECTION} if declared.form == "array_declarator" else {}
        return settings, captures

    def _call(self, match: Match) -> Match | None:
        settings, captures = match
        node = captures["name"][0]
        if "constructs" in settings and not _is_local_object(captures["object"][0]):
            return None
        called = _declared(node.child_by_field_name("field") or node)
        return (settings, {**captures, "name": [called.name]}) if called else None


def _by_namespace(match: Match) -> Iterator[Match]:
    """Split the match of `namespace a::b` into one match for each name. Other matches pass unchanged."""
    settings, captures = match
    if settings.get("kind") != "module":
        yield match
        return
    pending = captures["definition"][0].children_by_field_name("name")
    for node in pending:
        pending += node.named_children
        if node.type == "namespace_identifier":
            yield settings, {**captures, "name": [node]}


def _made_by_macro(function: Node) -> _Declared | None:
    """Name a function that a macro defines, such as `TEST(adds) { … }`, after the macro.

    The C grammar reads that code as a type followed by a declarator in parentheses.
    """
    macro, brackets = function.child_by_field_name("type"), function.child_by_field_name("declarator")
    if macro and brackets and (macro.type, brackets.type) == ("type_identifier", "parenthesized_declarator"):
        return _Declared(macro, None, "function_declarator")
    return None


def _tag(written: Node) -> Node:
    """Return the name inside a type specifier, such as `box` in `struct box { … }`."""
    return (written.type.endswith("_specifier") and written.child_by_field_name("name")) or written


def _is_local_object(declarator: Node) -> bool:
    """In a function, `Box box(size);` reads like a prototype but makes an object."""
    declaration = declarator.parent
    if declaration is None or declaration.parent is None or declaration.parent.type != "compound_statement":
        return False
    written = declaration.child_by_field_name("type")
    return written is not None and written.type in (
        "type_identifier",
        "qualified_identifier",
        "template_type",
    )
