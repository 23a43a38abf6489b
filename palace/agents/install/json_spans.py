"""Where each value of a JSON file with comments is written, so that an edit can leave the rest untouched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from palace.errors import PalaceError
from palace.workspace.config import jsonc


@dataclass
class Node:
    start: int
    end: int
    value: Any
    children: list["Child"] = field(default_factory=list)
    has_comments: bool = False

    def child(self, key: str) -> "Child | None":
        """Return the child with this key. If the key is repeated, editors use the last, and so does this."""
        return next((child for child in reversed(self.children) if child.key == key), None)


@dataclass
class Child:
    start: int
    """Where its key starts, or its value if it is in a list."""
    key: str | None
    node: Node
    comma: int | None


def parse(text: str) -> Node | None:
    """Return the top object, or None if the text has only comments and white space."""
    try:
        if not isinstance(jsonc.parse(text), dict):
            raise PalaceError("It holds no JSON object. Write the settings between { and }.")
        tokens = jsonc.tokens(text)
        opener = next((token for token in tokens if not token["comment"]), None)
        return _locate(opener, tokens) if opener else None
    except jsonc.JsonSyntaxError as error:
        raise PalaceError(
            f"It is not valid JSON: {error.problem} on line {error.line}. {jsonc.SYNTAX_REMEDY}"
        ) from error


def _locate(first: re.Match[str], tokens: Iterator[re.Match[str]]) -> Node:
    """Consume the tokens of the value that starts with `first`. The text is known to parse."""
    node = Node(first.start(), first.end(), None)
    key: re.Match[str] | None = None
    for token in tokens if first[0] in "{[" else ():
        if token["comment"]:
            node.has_comments = True
        elif token[0] in "}]":
            node.end = token.end()
            break
        elif token[0] == ",":
            node.children[-1].comma = token.start()
        elif token[0] != ":":
            is_key = first[0] == "{" and key is None
            _refuse_json5(token, is_key=is_key)
            if is_key:
                key = token
                continue
            inner = _locate(token, tokens)
            node.children.append(
                Child((key or token).start(), jsonc.parse(key[0]) if key else None, inner, None)
            )
            node.has_comments |= inner.has_comments
            key = None
    node.value = jsonc.parse(first.string[node.start : node.end])
    return node


def _refuse_json5(token: re.Match[str], *, is_key: bool) -> None:
    """The parser accepts single quotes and bare keys, but an editor would reject the whole file."""
    if token[0][0] == "'" or (is_key and not token["string"]):
        raise jsonc.JsonSyntaxError(f"unexpected {token[0][0]!r}", jsonc.line_at(token.string, token.start()))
