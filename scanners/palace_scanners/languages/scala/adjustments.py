"""Reads Scala's import clauses and chained packages, and tells companions and fields from lookalikes."""

from collections.abc import Iterator

from tree_sitter import Node

from palace_scanners.extract.adjustments import Found, SyntaxAdjustments
from palace_scanners.extract.grammars import Match, line_of, text_of
from palace_scanners.extract.spans import literal_parts, span
from palace_scanners.facts import FileFacts, Import

_TYPES = ("class_definition", "trait_definition", "enum_definition")
_BODIES = ("template_body", "with_template_body", "enum_body", "class_parameters", "enum_case_definitions")
_OUTSIDE_TYPES = ("package_clause", "package_object")
_HEADER = ("package_clause", "import_declaration", "comment", "block_comment")


class Adjustments(SyntaxAdjustments):
    def refine(self, found: Found) -> None:
        names = [captures["package"][0] for _, captures in found["package"]]
        self._packages = sorted(filter(_holds_the_file, names), key=lambda name: name.start_byte)
        types = {
            self._place(c["definition"][0]) for _, c in found["definition"] if _is_type(c["definition"][0])
        }
        found["definition"] = [kept for match in found["definition"] if (kept := self._kind(match, types))]
        clauses = [clause for _, captures in found["import"] for clause in _clauses(captures["import"][0])]
        found["import"] = [match for path, last in clauses for match in _imports(path, last)]
        found["group"] = [
            ({"separator": "."}, {"group": [last], "prefix": [span(path[0], path[-1])]})
            for path, last in clauses
        ]
        found["text"] = literal_parts(found["text"], "interpolation")

    def finish(self, facts: FileFacts) -> None:
        # An import may start at a name that an earlier one brought in.
        known: dict[str, str] = {}
        for imported in facts.imports:
            first, dot, rest = imported.module.removeprefix("_root_.").partition(".")
            imported.module = f"{known.get(first, first)}{dot}{rest}"
            if imported.name != "*":
                known[imported.alias or imported.module.rpartition(".")[2]] = imported.module
        # `package a` and then `package b` put the file in `a.b`, and let it see the members of `a` too.
        names = [text_of(self.source, name) for name in self._packages]
        facts.package = ".".join(names)
        for count, name in enumerate(self._packages[:-1], 1):
            facts.imports.append(Import(".".join(names[:count]), "*", "", line_of(name)))

    def _place(self, node: Node) -> tuple[Node | None, str]:
        name = node.child_by_field_name("name")
        return node.parent, text_of(self.source, name) if name else ""

    def _kind(self, match: Match, types: set[tuple[Node | None, str]]) -> Match | None:
        settings, captures = match
        node = captures["definition"][0]
        # A companion is a module, so that the name that it shares with a type means the type.
        if node.type == "object_definition" and self._place(node) in types:
            return {**settings, "kind": "module"}, captures
        if settings.get("kind") != "field" or (holder := node.parent) is None:
            return match
        if holder.parent is None or holder.parent.type in _OUTSIDE_TYPES:
            return {**settings, "kind": "variable"}, captures
        return match if holder.type in _BODIES and holder.parent.type != "instance_expression" else None


def _is_type(node: Node) -> bool:
    return node.type in _TYPES


def _holds_the_file(name: Node) -> bool:
    """Say whether all of the file's definitions are in the package of this name."""
    clause = name.parent
    if clause is None or clause.parent is None or clause.parent.parent is not None:
        return False
    if clause.child_by_field_name("body") is None:
        return True
    others = (node for node in clause.parent.named_children if node != clause)
    return all(node.type in _HEADER and node.child_by_field_name("body") is None for node in others)


def _clauses(declaration: Node) -> Iterator[tuple[list[Node], Node]]:
    """Yield the path and the last part of each clause in `import a.b.C, d.{E, F}`."""
    clauses: list[list[Node]] = [[]]
    for child in declaration.children:
        if child.type == ",":
            clauses.append([])
        elif child.is_named and "comment" not in child.type:
            clauses[-1].append(child)
    return ((parts[:-1], parts[-1]) for parts in clauses if len(parts) > 1)


def _imports(path: list[Node], last: Node) -> Iterator[Match]:
    for selector in last.named_children if last.type == "namespace_selectors" else [last]:
        name, alias = selector.child_by_field_name("name"), selector.child_by_field_name("alias")
        if selector.type == "namespace_wildcard":
            yield {"name": "*"}, {"import": [span(path[0], path[-1])]}
        elif name and alias and alias.type != "wildcard":
            yield {}, {"import": [name], "name": [name], "alias": [alias]}
        elif selector.type in ("identifier", "operator_identifier"):
            yield {}, {"import": [selector]}
