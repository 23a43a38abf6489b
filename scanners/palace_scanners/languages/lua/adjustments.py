"""Lua: an assignment may define a function, a variable or an import, for each of several names."""

from collections.abc import Iterator
from itertools import zip_longest

from tree_sitter import Node

from palace_scanners.extract.adjustments import Found, SyntaxAdjustments
from palace_scanners.extract.grammars import Captures, Match, Settings, text_of
from palace_scanners.facts import FileFacts


class Adjustments(SyntaxAdjustments):
    def refine(self, found: Found) -> None:
        # Each import is keyed by its call: the module's name lies in a string, in the arguments of that call.
        self._imports = {_above(c["import"][0], 3): c for _, c in found["import"]}
        self._bindings: list[Match] = []
        self._variables: set[str] = set()
        definitions: list[Match] = []
        for settings, captures in found["definition"]:
            node = captures["definition"][0]
            if "assigned" in settings:
                definitions += self._assigned(node)
            else:
                if settings.get("kind") == "variable":
                    self._variables.add(text_of(self.source, captures["name"][0]))
                function = node.child_by_field_name("value") or node
                definitions.append((settings, {**captures, **_body_of(function)}))
        found["definition"] = definitions
        found["binding"] += self._bindings
        for main in ("binding", "result"):
            for _, captures in found[main]:
                role = "value" if main == "binding" else main
                if role in captures:
                    captures[role] = [self._typed_value(captures[role][0])]

    def finish(self, facts: FileFacts) -> None:
        for symbol in facts.symbols:
            symbol.declaration = False  # A function with an empty body is still a definition.
            if symbol.kind == "function" and symbol.parent >= 0:
                is_member = facts.symbols[symbol.parent].kind == "variable"
                symbol.kind = "method" if is_member else symbol.kind

    def _assigned(self, statement: Node) -> Iterator[Match]:
        parts = {child.type: child for child in statement.named_children}
        if "variable_list" not in parts or "expression_list" not in parts:
            return
        names = parts["variable_list"].children_by_field_name("name")
        values = parts["expression_list"].children_by_field_name("value")[: len(names)]
        is_local = _above(statement, 1).type == "variable_declaration"
        whole = _above(statement, 1) if is_local else statement
        for target, value in zip_longest(names, values):
            settings: Settings = {"private": None} if is_local else {}
            captures = {"definition": [whole], "name": [target.child_by_field_name("field") or target]}
            if owner := target.child_by_field_name("table"):
                captures["owner"] = [owner]
            is_computed = target.type == "bracket_index_expression" and captures["name"][0].type != "string"
            if is_computed or (owner is None and self._binds_import(target, value)):
                continue
            if value is not None and value.type == "function_definition":
                yield settings, {**captures, **_body_of(value)}
                continue
            if is_local or owner is not None or _above(whole, 1).type == "chunk":
                self._bindings.append(({}, {"binding": [target], **({"value": [value]} if value else {})}))
            written = text_of(self.source, target)
            if _above(whole, 1).type == "chunk" and written not in self._variables:
                self._variables.add(written)
                yield {**settings, "kind": "field" if owner else "variable"}, captures

    def _binds_import(self, target: Node, value: Node | None) -> bool:
        """Give an import its local name, if the value is `require "m"` or `require("m").member`."""
        if value is None:
            return False
        member = value.child_by_field_name("field") if value.type == "dot_index_expression" else None
        call = value.child_by_field_name("table") if member else value
        if call not in self._imports or self.source.startswith(b"pcall", call.start_byte):
            return False
        self._imports[call].update({"alias": [target], **({"name": [member]} if member else {})})
        return True

    def _typed_value(self, value: Node) -> Node:
        """Read `setmetatable(t, Class)` as `Class`, where the table's methods are found."""
        arguments = value.child_by_field_name("arguments")
        if arguments is None or not self.source.startswith(b"setmetatable(", value.start_byte):
            return value
        last = arguments.named_children[-1:]
        return last[0] if last and last[0].type == "identifier" else value


def _above(node: Node, levels: int) -> Node:
    for _ in range(levels):
        node = node.parent or node
    return node


def _body_of(function: Node) -> Captures:
    """Capture what follows the parameters, so that a signature ends with them."""
    parameters = function.child_by_field_name("parameters")
    following = parameters.next_sibling if parameters else None
    return {"body": [following]} if following else {}
