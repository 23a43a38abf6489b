"""JSON with comments, parsed into values that know where they are written. JSON5 parsers don't say."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from palace.errors import PalaceError

_GAP = re.compile(r"(?:\s+|//[^\r\n]*|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\\r\n]|\\.)*+"|[-+.\w]+')
_CLOSERS = {"{": "}", "[": "]"}
_DEEPEST = 100


@dataclass
class Node:
    start: int
    end: int
    value: Any
    children: list["Child"] = field(default_factory=list)
    has_comments: bool = False

    def child(self, key: str) -> "Child | None":
        """The last with this key, which is the one that clients use."""
        return next((child for child in reversed(self.children) if child.key == key), None)


@dataclass
class Child:
    start: int
    """Of its key, if it has one."""
    key: str | None
    node: Node
    comma: int | None


def parse(text: str) -> Node | None:
    """The top object, or None if there are only comments and white space."""
    start = _skip(text, 0)
    if start == len(text):
        return None
    top = _value(text, start, 0)
    if (rest := _skip(text, top.end)) < len(text):
        raise _mistake(text, rest)
    if not isinstance(top.value, dict):
        raise PalaceError("It holds no JSON object. Write the settings between { and }.")
    return top


def _value(text: str, start: int, depth: int) -> Node:
    if text[start : start + 1] in _CLOSERS and depth < _DEEPEST:
        return _container(text, start, depth)
    scalar = _SCALAR.match(text, start)
    if scalar is None:
        raise _mistake(text, start)
    try:
        return Node(start, scalar.end(), json.loads(scalar[0], strict=False))
    except ValueError as error:
        raise _mistake(text, start) from error


def _container(text: str, start: int, depth: int) -> Node:
    is_object, closer = text[start] == "{", _CLOSERS[text[start]]
    container = Node(start, start, None)

    def skip(position: int) -> int:
        end = _skip(text, position)
        container.has_comments |= bool(text[position:end].strip())
        return end

    at = skip(start + 1)
    while not text.startswith(closer, at):
        child_start, key = at, None
        if is_object:
            name = _value(text, at, _DEEPEST)
            key, at = name.value, skip(name.end)
            if not isinstance(key, str) or not text.startswith(":", at):
                raise _mistake(text, at)
            at = skip(at + 1)
        node = _value(text, at, depth + 1)
        container.has_comments |= node.has_comments
        at = skip(node.end)
        comma = at if text.startswith(",", at) else None
        container.children.append(Child(child_start, key, node, comma))
        if comma is not None:
            at = skip(at + 1)
        elif not text.startswith(closer, at):
            raise _mistake(text, at)
    container.end = at + 1
    pairs = [(child.key, child.node.value) for child in container.children]
    container.value = dict(pairs) if is_object else [value for _, value in pairs]
    return container


def _skip(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _mistake(text: str, position: int) -> PalaceError:
    line = len(re.findall(r"\r\n|\n|\r", text[:position])) + 1
    found = repr(text[position]) if position < len(text) else "end of file"
    return PalaceError(
        f"It is not valid JSON: unexpected {found} on line {line}. "
        "Look for a missing comma, quote or bracket."
    )
