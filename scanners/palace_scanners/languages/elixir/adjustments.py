"""Elixir: finds the name in a definition's head, tells calls from variables, and expands aliases."""

from tree_sitter import Node

from palace_scanners.extract.adjustments import Found, SyntaxAdjustments
from palace_scanners.extract.grammars import Captures, text_of
from palace_scanners.facts import NO_SYMBOL, FileFacts, Import
from palace_scanners.summaries import docstring_summary

_OWN_MODULE = "__MODULE__"
_LAST_PART = "."
"""The query's alias for `alias A.B`, which binds the last part of the name."""
_TYPE_ATTRIBUTES = (b"@spec", b"@type", b"@opaque", b"@callback", b"@macrocallback")


class Adjustments(SyntaxAdjustments):
    def refine(self, found: Found) -> None:
        self._module_docs: list[str] = []
        definitions = []
        for settings, captures in found["definition"]:
            if "head" not in captures:
                settings = {**settings, "name": self._module_name(captures)}
                self._module_docs.append(self._module_doc(captures["body"][0]))
                definitions.append((settings, captures))
            elif name := _name_in(captures["head"][0]):
                definitions.append((settings, {**captures, "name": [name], **_body_of(captures)}))
        found["definition"] = definitions
        # Neither a defined name nor the `def` before it is a use.
        declaring = {c[role][0] for _, c in definitions for role in ("name", "_verb") if role in c}
        modules = {c["name"][0] for _, c in definitions if not self._is_implementation(c)}
        bound = {c["alias"][0] for _, c in found["import"] if "alias" in c}
        found["import"] = [
            (settings, captures)
            for settings, captures in found["import"]
            for node in captures["import"]
            if node not in modules and node not in bound
            if "fallback" not in settings or not _is_part_of_name(node)
        ]
        named = declaring | {c["name"][0] for _, c in found["call"]}
        found["call"] = [
            match
            for match in found["call"]
            if match[1]["name"][0] not in declaring and not self._is_in_attribute(match[1]["call"][0])
        ]
        found["binding"] = [
            match
            for match in found["binding"]
            if (node := match[1]["binding"][0]) not in named and not self._is_in_attribute(node)
        ]

    def finish(self, facts: FileFacts) -> None:
        modules = [symbol for symbol in facts.symbols if symbol.kind == "module"]
        for module, doc in zip(modules, self._module_docs, strict=False):
            module.name, module.doc = module.name.rpartition(".")[2], doc or module.doc
        for symbol in facts.symbols:
            symbol.signature = symbol.signature.rstrip(",")
        facts.doc = facts.doc or (modules[0].doc if modules else "")
        facts.package = " ".join(module.qualified for module in modules if module.parent == NO_SYMBOL)
        facts.imports = _expanded(facts)
        _keep_variables(facts)

    def _is_implementation(self, captures: Captures) -> bool:
        return "_verb" in captures and text_of(self.source, captures["_verb"][0]) == "defimpl"

    def _module_name(self, captures: Captures) -> str:
        """`defimpl Size, for: Box` defines the module `Size.Box`."""
        name = captures["name"][0]
        options = name.next_named_sibling if self._is_implementation(captures) else None
        pair = options.named_child(0) if options and options.named_child_count else None
        subject = pair.child_by_field_name("value") if pair else None
        parts = [name, subject] if subject and subject.type == "alias" else [name]
        return ".".join(text_of(self.source, part) for part in parts)

    def _module_doc(self, body: Node) -> str:
        for child in body.named_children:
            if self.source.startswith(b"@moduledoc ", child.start_byte):
                literal = text_of(self.source, child).removeprefix("@moduledoc ").removeprefix("~")
                return "" if literal == "false" else docstring_summary(literal)
        return ""

    def _is_in_attribute(self, node: Node) -> bool:
        """Whether a node is an attribute's name, or part of a type, which is written like a call."""
        if self.source.endswith(b"@", 0, node.start_byte):
            return True
        # Types are shallow, and each step up a tree costs a walk down from its root.
        outer: Node | None = node
        for _ in range(12):
            if outer is None or outer.type in ("do_block", "stab_clause"):
                break
            if self.source.startswith(_TYPE_ATTRIBUTES, outer.start_byte):
                return True
            outer = outer.parent
        return False


def _name_in(head: Node | None) -> Node | None:
    """Find the name in `f`, `f(x)`, `f(x) when guard`, `f(x) :: type` or `a <> b`."""
    while head is not None and head.type == "binary_operator":
        operator = head.child_by_field_name("operator")
        if operator is None or operator.type not in ("when", "::"):
            return operator
        head = head.child_by_field_name("left")
    if head is not None and head.type == "call":
        head = head.child_by_field_name("target")
    is_name = head is not None and head.type == "identifier" and head.text != b"unquote"
    return head if is_name else None


def _body_of(captures: Captures) -> Captures:
    """The body is a `do` block, or the options that hold `do:` or `to:`."""
    last = captures["definition"][0].named_children[-1]
    body = last if last.type == "do_block" else captures["head"][0].next_named_sibling
    return {"body": [body]} if body else {}


def _is_part_of_name(alias: Node) -> bool:
    """Whether an alias is the `A` of `A.{B, C}` or the `B` of `__MODULE__.B`."""
    parent = alias.parent
    right = parent.child_by_field_name("right") if parent and parent.type == "dot" else None
    return right is not None and right.type in ("alias", "tuple")


def _expanded(facts: FileFacts) -> list[Import]:
    """Give every import the module's full name, and keep only the first plain mention of each module."""
    aliases: dict[str, str] = {}
    kept: list[Import] = []
    seen: set[str] = set()
    roots = {each.module.partition(".")[0] for each in facts.imports if "." in each.module}
    for imported in facts.imports:
        first, dot, rest = imported.module.partition(".")
        is_aliased = first in aliases
        imported.module = {**aliases, _OWN_MODULE: imported.within}.get(first, first) + dot + rest
        if imported.alias == _LAST_PART:
            imported.alias = imported.module.rpartition(".")[2]
        if imported.alias:
            aliases[imported.alias] = imported.module
        elif not imported.name:
            if imported.module in seen:
                continue
            # A name of one part is bound for the whole file, unless longer names start with it too.
            if not (dot or is_aliased or first in roots):
                imported.alias, imported.scope = first, NO_SYMBOL
        seen.add(imported.module)
        kept.append(imported)
    return kept


def _keep_variables(facts: FileFacts) -> None:
    """Keep one binding for a name in a scope, and none that would hide a function that is called there."""
    references = facts.references
    taken = set()
    for call in references.calls:
        scope = call.scope
        while scope and (scope, call.chain) not in taken:
            taken.add((scope, call.chain))
            scope = references.scopes[scope].parent
    kept = []
    for binding in references.bindings:
        if binding.scope and binding.name != _OWN_MODULE and (binding.scope, binding.name) not in taken:
            taken.add((binding.scope, binding.name))
            kept.append(binding)
    references.bindings = kept
