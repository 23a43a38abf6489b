"""Gives the members of a Swift extension the extended type as their owner, and marks private symbols."""

from tree_sitter import Node

from palace_scanners.extract.adjustments import Found, SyntaxAdjustments
from palace_scanners.extract.grammars import Match, text_of


class Adjustments(SyntaxAdjustments):
    def refine(self, found: Found) -> None:
        found["definition"] = [self._definition(match) for match in found["definition"]]

    def _definition(self, match: Match) -> Match:
        settings, captures = match
        node = captures["definition"][0]
        holder = node.parent.parent if node.parent is not None else None
        if holder is not None and holder.type == "class_declaration":
            keyword = holder.child_by_field_name("declaration_kind")
            if keyword is not None and keyword.type == "extension":
                captures = {**captures, "owner": holder.children_by_field_name("name")}
        return ({**settings, "private": None} if self._is_private(node) else settings), captures

    def _is_private(self, node: Node) -> bool:
        modifiers = (m for child in node.children if child.type == "modifiers" for m in child.children)
        return any(text_of(self.source, modifier) in ("private", "fileprivate") for modifier in modifiers)
