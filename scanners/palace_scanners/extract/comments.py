"""Which comments, decorators and docstrings belong to which definition."""

import re

from tree_sitter import Node

from palace_scanners.extract.grammars import end_line_of, line_of, text_before, text_of
from palace_scanners.facts import Symbol
from palace_scanners.summaries import comment_summary, docstring_summary

_HEADER_LINES = 40
_NOT_A_DESCRIPTION = re.compile(
    r"copyright|licen[cs]e|spdx|\(c\)|^!|-\*-|coding[:=]|^go:|^\+build|eslint|noqa|pylint|mypy|flake8|"
    r"frozen_string_literal|<reference|prettier|shellcheck|todo|fixme|module dependencies",
    re.IGNORECASE,
)


class Comments:
    def __init__(
        self, source: bytes, comments: list[Node], decorators: list[Node], docstrings: list[Node]
    ) -> None:
        self._source = source
        self._comments = self._by_end_line(comments)
        self._decorators = self._by_end_line(decorators)
        self._docstrings = {node.start_byte: node for node in docstrings}

    def _by_end_line(self, nodes: list[Node]) -> dict[int, Node]:
        """Index nodes by their last line, leaving out those that follow code on the same line."""
        return {end_line_of(node): node for node in nodes if not text_before(self._source, node).strip()}

    def above(self, line: int) -> tuple[int, str]:
        """Return the first line of the comments and decorators just above `line`, and the comments' text."""
        parts = []
        if self._is_detached_doc(line - 2):
            line -= 1
        while node := self._comments.get(line - 1) or self._decorators.get(line - 1):
            if line - 1 in self._comments:
                parts.append(text_of(self._source, node).rstrip("\n"))
            line = line_of(node)
        return line, "\n".join(reversed(parts))

    def _is_detached_doc(self, end_line: int) -> bool:
        """Return whether a `/**` comment ends on this line and has a blank line under it.

        Older JavaScript documents functions that way. On the first line, such a comment describes the file.
        """
        node = self._comments.get(end_line)
        if node is None or line_of(node) == 1 or not self._source.startswith(b"/**", node.start_byte):
            return False
        return self._source.startswith(b"\n\n", node.end_byte)

    def doc(self, comment: str, body: Node | None) -> str:
        if body is not None and (docstring := self._docstrings.get(body.start_byte)):
            return docstring_summary(text_of(self._source, docstring))
        return comment_summary(comment) if comment else ""

    def file_doc(self, root: Node, symbols: list[Symbol]) -> str:
        """Summarise the file from its docstring, or from the first header comment that is not boilerplate."""
        first_code = root.named_child(0) if root.named_child_count else None
        while first_code is not None and "comment" in first_code.type:
            first_code = first_code.next_named_sibling
        if first_code is not None and first_code.start_byte in self._docstrings:
            return self.doc("", first_code)
        stop = min(
            line_of(first_code) if first_code is not None else _HEADER_LINES,
            symbols[0].first_line if symbols else 1 << 30,
        )
        header = sorted(end for end in self._comments if end < stop)
        for end in header:
            if end + 1 not in self._comments or end + 1 >= stop:
                summary = comment_summary(self.above(end + 1)[1])
                if summary and not _NOT_A_DESCRIPTION.search(summary):
                    return summary
        return ""
