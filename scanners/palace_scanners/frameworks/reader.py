"""Builds a file's `View` from its syntax tree.

The grammars name the same few constructs differently, so each table below lists one construct's node types.
"""

import functools
import re
from collections.abc import Iterable

from tree_sitter import Node

from palace_scanners.chains import INSTANCE
from palace_scanners.extract.grammars import end_line_of, grammar_of, line_of, text_of
from palace_scanners.formats import format_of
from palace_scanners.frameworks.view import (
    DEFAULT_EXPORT,
    Assignment,
    Block,
    Call,
    Expression,
    Items,
    Joined,
    Name,
    Parameter,
    View,
)
from palace_scanners.language import Language


def _types(names: str) -> frozenset[str]:
    return frozenset(names.split())


_CALLS = _types("""call call_expression new_expression method_invocation object_creation_expression
    invocation_expression function_call_expression member_call_expression nullsafe_member_call_expression
    scoped_call_expression constructor_invocation macro_invocation""")
_INCLUDES = _types("require_expression require_once_expression include_expression include_once_expression")
_ARGUMENT_LISTS = _types("""argument_list arguments annotation_argument_list attribute_argument_list
    value_arguments token_tree""")
_ARGUMENTS = _types("argument attribute_argument value_argument array_element_initializer")
_PAIRS = _types("keyword_argument pair element_value_pair keyed_element field_initializer")
_MEMBERS = _types("""attribute member_expression field_access member_access_expression selector_expression
    field_expression scoped_identifier scope_resolution navigation_expression method_reference qualified_name
    class_constant_access_expression scoped_type_identifier qualified_type""")
_NAMES = _types("""identifier type_identifier constant name variable_name this self relative_scope true false
    boolean boolean_literal integer number none null shorthand_property_identifier instance_variable""")
_STRINGS = _types("""string template_string string_literal interpreted_string_literal raw_string_literal
    encapsed_string interpolated_string_expression verbatim_string_literal bare_symbol bare_string""")
_STRING_TEXT = _types("""string_content string_fragment string_literal_content escape_sequence
    interpreted_string_literal_content raw_string_literal_content""")
_STRING_MARKS = _types("string_start string_end interpolation_start interpolation_brace interpolation_quote")
_SUMS = _types("binary_operator binary_expression binary additive_expression concatenated_string")
_ITEMS = _types("""list tuple set dictionary array object hash symbol_array string_array array_expression
    element_value_array_initializer array_creation_expression literal_value collection_literal
    initializer_expression collection_expression""")
_WRAPPERS = _types("""parenthesized_expression await await_expression as_expression satisfies_expression
    non_null_expression unary_expression reference_expression try_expression literal_element expression_list
    list_splat spread_element interpolation template_substitution annotated_lambda generic_name generic_type
    generic_function implicit_array_creation_expression collection_element expression_element
    user_type expression_statement""")
_CLASSES = _types("""class_definition class_declaration abstract_class_declaration class module
    interface_declaration record_declaration object_declaration""")
_FUNCTIONS = _types("""function_definition function_declaration method_definition method_declaration method
    singleton_method function_item constructor_declaration local_function_statement""")
_LAMBDAS = _types("""lambda arrow_function function_expression lambda_expression func_literal do_block
    closure_expression anonymous_function lambda_literal""")
_DECORATORS = _types("decorator annotation marker_annotation attribute_item")
_DECORATOR_LISTS = _types("modifiers attribute_list attribute_group")
_BASES = _types("""argument_list class_heritage extends_clause superclass super_interfaces type_list base_list
    base_clause""")
_ASSIGNMENTS = _types("""assignment augmented_assignment assignment_expression variable_declarator var_spec
    short_var_declaration assignment_statement const_spec let_declaration const_item static_item const_element
    public_field_definition field_definition property_declaration""")
_SEPARATOR = re.compile(r"\s*(?:::|\??->|\??\.|\\)\s*")
MAX_DEPTH = 150
"""Deeper syntax is left out, which keeps the reader within Python's recursion limit."""


@functools.lru_cache(512)
def view_of(language: Language, path: str, text: str) -> View:
    """A file is parsed again only when its text has changed."""
    view = View(path)
    if language.grammar and (code := format_of(language).code(text)):
        source = code.encode("utf-8", "replace")
        _Reader(view, source).read_all(grammar_of(language).parse(source).root_node.named_children)
    return view


def _field(node: Node, *names: str) -> Node | None:
    return next(filter(None, map(node.child_by_field_name, names)), None)


def _children(node: Node) -> list[Node]:
    return [child for child in node.named_children if "comment" not in child.type]


def _is_under_if(node: Node, levels: int = 3) -> bool:
    parent = node.parent if levels else None
    return parent is not None and (parent.type in ("if_statement", "if") or _is_under_if(parent, levels - 1))


class _Reader:
    def __init__(self, view: View, source: bytes) -> None:
        self._view, self._source = view, source
        self._within: Block | None = None
        self._depth = 0

    def read_all(self, nodes: Iterable[Node]) -> list[Expression]:
        return [self._read(node) for node in nodes]

    def _read(self, node: Node | None) -> Expression:
        if node is None or self._depth > MAX_DEPTH:
            return None
        self._depth += 1
        value = self._expression(node)
        self._depth -= 1
        return value

    def _expression(self, node: Node) -> Expression:
        kind = node.type
        if kind in _NAMES:
            return Name(*self._place(node), self._text(node))
        if kind in _DECORATORS or kind == "attribute_list":
            return None  # These are read with the declaration that they decorate.
        if kind in _STRINGS or kind in _SUMS:
            return self._string(node)
        if kind in ("simple_symbol", "hash_key_symbol"):
            return self._text(node).lstrip(":")
        if kind in _CALLS:
            return self._call(node)
        if kind in _INCLUDES:
            self._view.calls.append(call := Call(*self._place(node), name="include"))
            return self._fill(call, node)
        if kind in _ITEMS or kind == "composite_literal":
            inner = (child for child in node.named_children if child.type == "initializer_expression")
            return self._fill(Items(*self._place(node)), _field(node, "body") or next(inner, node))
        is_ruby_block = (
            kind == "block" and self._source[node.start_byte] == ord("{") and self._is_passed(node)
        )
        if kind in _CLASSES or kind in _FUNCTIONS or kind in _LAMBDAS or is_ruby_block:
            return self._block(node)
        if kind in _ASSIGNMENTS:
            return self._assignment(node)
        return self._other(node)

    def _other(self, node: Node) -> Expression:
        kind, children = node.type, _children(node)
        values = self.read_all(child for child in children if child.type not in _STRING_MARKS)
        if kind == "qualified_name" or (kind in _MEMBERS and values and isinstance(values[0], Name)):
            return Name(*self._place(node), _SEPARATOR.sub(".", self._text(node)).strip("."))
        if kind == "export_statement" and values and any(each.type == "default" for each in node.children):
            self._view.assignments.append(Assignment(*self._place(node), DEFAULT_EXPORT, values[-1]))
        if kind == "export_specifier" and len(values) == 2:
            self._view.assignments.append(Assignment(*self._place(node), self._text(children[1]), values[0]))
        if kind in ("return_statement", "return_expression") and self._within:
            self._within.results += values[:1]
        if kind == "block":
            return values[-1] if values else None
        return values[0] if kind in _WRAPPERS and values else None

    def _is_passed(self, node: Node) -> bool:
        return node.parent is not None and node.parent.type == "call"

    def _place(self, node: Node) -> tuple[View, int, Block | None]:
        return self._view, line_of(node), self._within

    def _text(self, node: Node | None) -> str:
        return text_of(self._source, node) if node else ""

    def _string(self, node: Node) -> Expression:
        if node.type == "verbatim_string_literal":
            return self._text(node)[2:-1]
        if self._text(_field(node, "operator")) not in ("", "+", "."):
            values = self.read_all(_children(node))
            # In `setting || "/api"`, the default is the best that is known.
            return values[-1] if self._text(_field(node, "operator")) in ("||", "??") else None
        before = len(self._view.strings)
        parts: list[Expression] = []
        for child in _children(node):
            if child.type not in _STRING_MARKS:
                part = self._text(child) if child.type in _STRING_TEXT else self._read(child)
                parts += part.parts if isinstance(part, Joined) else [part]
        plain = [part for part in parts if isinstance(part, str)]
        value = "".join(plain) if len(plain) == len(parts) else Joined(*self._place(node), parts)
        if plain:
            self._view.strings[before:] = [(line_of(node), value)]
        return value

    def _call(self, node: Node) -> Call:
        call = Call(*self._place(node), end_line=end_line_of(node))
        self._view.calls.append(call)
        children = _children(node)
        callee = _field(node, "function", "constructor", "method", "name", "type", "macro")
        callee = callee or next(iter(children), None)
        receiver = _field(node, "receiver", "object", "scope")
        while callee and callee.type in _WRAPPERS and callee.named_child_count:
            callee = callee.named_children[0]
        if callee and callee.type in _MEMBERS and len(parts := _children(callee)) > 1:
            receiver, callee = parts[0], parts[-1]
        if callee and callee.type in _CALLS:
            call.receiver = self._read(callee)
        elif callee:
            call.name, call.line = self._text(callee).partition("<")[0], line_of(callee)
            call.receiver = self._receiver(receiver) if receiver else None
            if callee.type in _LAMBDAS:
                call.name, call.receiver = "", self._read(callee)
        for child in children:
            if child.type in _ARGUMENT_LISTS:
                self._fill(call, child)
            elif child not in (callee, receiver) and child.type in ("block", "do_block", "annotated_lambda"):
                call.arguments.append(self._read(child))
        for argument in (*call.arguments, *call.keywords.values()):
            if isinstance(argument, Block):
                argument.passed_to = call
        return call

    def _receiver(self, node: Node) -> Expression:
        value = self._read(node)
        if node.type == "composite_literal":
            return Name(*self._place(node), f"{self._text(_field(node, 'type'))}.{INSTANCE}")
        return Joined(*self._place(node), [None]) if value is None else value

    def _fill(self, items: Items, node: Node) -> Items:
        for child in _children(node):
            parts = _children(child) if child.type in _PAIRS or child.type in _ARGUMENTS else [child]
            if len(parts) == 2:
                key = self._read(parts[0]) if parts[0].type in _STRINGS else None
                name = key if isinstance(key, str) else self._text(parts[0]).strip(":")
                items.keywords[name] = self._read(parts[1])
            elif child.type == "shorthand_property_identifier":
                items.keywords[self._text(child)] = self._read(child)
            elif parts:
                items.arguments.append(self._read(parts[-1]))
        return items

    def _block(self, node: Node) -> Block:
        name = _field(node, "name")
        block = Block(*self._place(name or node), self._text(name), node.type in _CLASSES, end_line_of(node))
        self._view.blocks.append(block)
        if self._within and name:
            self._within.members.append(block)
        block.decorators = [self._decorator(each, block) for each in self._decorators_of(node)]
        self._within = block
        parameters = _field(node, "parameters", "parameter")
        for each in (_children(parameters) or [parameters]) if parameters else ():
            named = _field(each, "name", "pattern", "left") or next(iter(_children(each)), each)
            declared = self._text(_field(each, "type")).lstrip(": ")
            # In Go, `a, b int` declares two parameters.
            for written in map(self._text, each.children_by_field_name("name") or [named]):
                if written != "()":
                    block.parameters.append(Parameter(*self._place(each), written, declared))
        for child in _children(node):
            if block.is_class and child.type in _BASES:
                self._within = block.within
                block.bases += self._bases(child)
                self._within = block
            elif child != name and (value := self._read(child)) and child == _field(node, "body"):
                block.results.append(value)  # The body is an expression, or ends with one.
        self._within = block.within
        return block

    def _bases(self, node: Node) -> list[Name]:
        if node.type in _BASES:
            return [base for child in _children(node) for base in self._bases(child)]
        base = self._read(_field(node, "value") if node.type == "subscript" else node)
        return [base] if isinstance(base, Name) else []

    def _decorators_of(self, node: Node) -> list[Node]:
        """Some grammars put decorators before the declaration, and others inside it."""
        found: list[Node] = []
        before = node.prev_named_sibling
        while before and (before.type in _DECORATORS or "comment" in before.type):
            found[:0] = [before] if before.type in _DECORATORS else []
            before = before.prev_named_sibling
        pending = _children(node)
        for child in pending:
            if child.type in _DECORATOR_LISTS:
                pending += _children(child)
            elif child.type in _DECORATORS or child.type == "attribute":
                found.append(child)
        return found

    def _decorator(self, node: Node, block: Block) -> Call:
        inner = next(iter(_children(node)), node)
        if inner.type in _CALLS or node.type == "attribute_item":
            call = self._call(inner)
        else:
            call = self._call(node)
        call.decorates = block
        return call

    def _assignment(self, node: Node) -> Expression:
        children = _children(node)
        left = _field(node, "left", "name", "pattern", "property")
        left = left or next((child for child in children if child.type != "modifiers"), None)
        right = _field(node, "right", "value") or next(iter(children[1:][::-1]), None)
        if left is None or right is None or right in (left, _field(node, "type")):
            return None
        name = self._text(left.named_children[0] if left.type == "expression_list" else left)
        name = DEFAULT_EXPORT if name == "module.exports" else _SEPARATOR.sub(".", name)
        value = self._read(right)
        self._view.assignments.append(Assignment(*self._place(left), name, value, _is_under_if(node)))
        return value
