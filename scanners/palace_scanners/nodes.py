"""Text and line numbers of syntax nodes."""

from tree_sitter import Node


def text_of(source: bytes, node: Node) -> str:
    return source[node.start_byte : node.end_byte].decode("utf-8", "replace")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def end_line_of(node: Node) -> int:
    row, column = node.end_point
    # Some nodes take in their line break, and so end at the start of the next line.
    return max(row + (column > 0), line_of(node))


def text_before(source: bytes, node: Node) -> bytes:
    """What stands on the node's first line ahead of it."""
    return source[node.start_byte - node.start_point[1] : node.start_byte]
