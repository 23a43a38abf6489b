"""Joins what the grammar leaves as siblings: a signature and its body, a call's parts, a type and a name."""

from collections.abc import Iterator
from itertools import takewhile

from tree_sitter import Node

from palace_scanners.chains import ELEMENT, MAX_STEPS
from palace_scanners.extract.adjustments import Found, SyntaxAdjustments
from palace_scanners.extract.grammars import Captures, Match
from palace_scanners.extract.spans import literal_parts, span

_SELECTORS = ("selector", "unconditional_assignable_selector", "cascade_section")
_TYPE_PARTS = ("type_identifier", "type_arguments", "nullable_type", ".")
_LISTED_VARIABLES = ("initialized_identifier", "static_final_declaration")


class Adjustments(SyntaxAdjustments):
    def refine(self, found: Found) -> None:
        # A library and its parts share their imports and their private names.
        has_parts = any("part" in settings for settings, _ in found["import"])
        if has_parts:
            found["import"] = [({**s, "exported": None}, c) for s, c in found["import"]]
        found["definition"] = [self._definition(match, has_parts) for match in found["definition"]]
        found["call"] = [(s, whole) for s, c in found["call"] if (whole := _call(c))]
        found["binding"] = [_binding(match) for match in found["binding"]]
        found["base"] = [(s, {"base": [base]}) for s, c in found["base"] if (base := _base(c["base"][0]))]
        found["returns"] = [(s, {"returns": [t]}) for s, c in found["returns"] if (t := _result(c))]
        found["text"] = literal_parts(found["text"], "template_substitution")

    def _definition(self, match: Match, has_parts: bool) -> Match:
        settings, captures = match[0], dict(match[1])
        node = captures["definition"][0]
        if node.type.endswith("_signature"):
            if node.parent is not None and node.parent.type in ("method_signature", "declaration"):
                node = node.parent
            body = next((n for n in _beside(node, "next_sibling") if "comment" not in n.type), None)
            captures["definition"] = [node]
            if body is not None and body.type == "function_body":
                captures |= {"definition": [span(node, body)], "body": [body]}
        if (holder := node.parent) and holder.type == "extension_body" and holder.parent:
            extended = [
                n for n in holder.parent.children_by_field_name("class") if n.type == "type_identifier"
            ]
            captures |= {"owner": extended[-1:]} if extended else {}
        is_private = not has_parts and self.source.startswith(b"_", captures["name"][0].start_byte)
        return ({**settings, "private": None} if is_private else settings), captures


def _beside(node: Node, direction: str) -> Iterator[Node]:
    """Yield a node's nearest siblings on one side."""
    for _ in range(2 * MAX_STEPS):
        if (node := getattr(node, direction)) is None:
            return
        yield node


def _call(captures: Captures) -> Captures | None:
    """Return a call that starts at its receiver, or None if what is called has no name."""
    node = captures["call"][0]
    if node.type == "const_object_expression":
        return {**captures, "call": [span(node.children[1], node)]}
    if node.type not in _SELECTORS:
        return captures
    first = next((n for n in _beside(node, "prev_named_sibling") if not _continues(n)), None)
    if first is None or node.parent is None:
        return None
    if node.type == "cascade_section":
        # A cascade's value is not the call's result, so no later step may take this call for its receiver.
        return {**captures, "call": [span(first, node.parent)]}
    name = node.prev_named_sibling
    while name is not None and name.type.endswith("selector") and name.named_child_count:
        name = name.named_children[-1]
    if name is None or name.type != "identifier" or (name.parent and name.parent.type == "index_selector"):
        return None
    return {"call": [span(first, node)], "name": [name]}


def _continues(node: Node) -> bool:
    return node.type in _SELECTORS or "comment" in node.type


def _type_before(node: Node) -> Node | None:
    siblings = (n for n in _beside(node, "prev_sibling") if n.type != "get")
    parts = list(takewhile(lambda n: n.type in _TYPE_PARTS, siblings))
    return span(parts[-1], parts[0]) if parts else None


def _binding(match: Match) -> Match:
    settings, captures = match
    name = captures["binding"][0]
    holder = name.parent
    is_listed = holder is not None and holder.type in _LISTED_VARIABLES
    if declared := _type_before(holder.parent if is_listed and holder and holder.parent else name):
        return settings, {**captures, "type": [declared]}
    sign = name.next_sibling
    if sign is None or sign.type not in ("=", "in") or (first := sign.next_named_sibling) is None:
        return match
    if first.type == "const_object_expression":
        return settings, {**captures, "value": [span(first.children[1], first)]}
    steps = takewhile(lambda n: n.type in _SELECTORS[:2], _beside(first, "next_sibling"))
    captures = {**captures, "value": [span(first, [first, *steps][-1])]}
    return ({**settings, "then": ELEMENT} if sign.type == "in" else settings), captures


def _base(name: Node) -> Node | None:
    """Return a base type with its import prefix, or None for the prefix itself."""
    if name.next_sibling is not None and name.next_sibling.type == ".":
        return None
    dot = name.prev_sibling
    return span(dot.prev_sibling, name) if dot and dot.type == "." and dot.prev_sibling else name


def _result(captures: Captures) -> Node | None:
    """Return the type written before a function's name, or the class that a named constructor starts with."""
    name = captures["returns"][0]
    return name if name.next_sibling and name.next_sibling.type == "." else _type_before(name)
