"""Adding a value to JSON text and taking it out again, with every other character left in place."""

import json
import re
from collections.abc import Sequence
from typing import Any

from palace.agents.install.json_spans import Child, Node, parse
from palace.agents.install.settings_file import line_end
from palace.agents.install.undo_records import UndoRecord
from palace.errors import PalaceError

Keys = Sequence[str]
# Other white space, such as a no-break space, may be the end of a comment.
_BLANKS = " \t\r\n"


def container_at(text: str, keys: Keys, kind: type = dict) -> Node | None:
    """The object or list under these keys, if they all exist."""
    node = parse(text)
    for depth, key in enumerate(keys, 1):
        child = node.child(key) if node else None
        if child is None:
            return None
        node = child.node
        expected = kind if depth == len(keys) else dict
        if not isinstance(node.value, expected):
            shape = "an object, {}" if expected is dict else "a list, []"
            raise PalaceError(f"`{'.'.join(keys[:depth])}` has the wrong type. Make it {shape}.")
    return node


def insert(text: str, keys: Keys, key: str | None, value: Any, undo: UndoRecord) -> str:
    """Add `key` to the object under `keys`, or without a `key` append to the list. Missing parents are
    created.
    """
    container = container_at(text, keys, list if key is None else dict)
    if container is None:
        undo.containers.add(_label(keys))
        inner = [value] if key is None else {key: value}
        if keys:
            return insert(text, keys[:-1], keys[-1], inner, undo)
        newline = line_end(text)
        undo.lead = newline if text and not text.endswith(newline) else ""
        return text + undo.lead + (json.dumps(inner, indent=2) + "\n").replace("\n", newline)
    if not (inside := text[container.start + 1 : container.end - 1]).strip():
        undo.blanks[_label(keys)] = inside
    return _append(text, container, key, value)


def cut(text: str, container: Node, child: Child) -> str:
    """Remove a child from its container, with the comma and line break that `_append` added for it."""
    start, end = len(text[: child.start].rstrip(_BLANKS)), child.node.end
    rest = text[end:] if child.comma is None else text[end : child.comma] + text[child.comma + 1 :]
    if breaks := list(re.finditer(r"\r\n|\n|\r", text[start : child.start])):
        previous_line = re.split(r"[\r\n]", text[:start])[-1]
        # What follows on the same line must not end up in a comment on the line before.
        if re.match(r"[ \t]*[\r\n]" if "//" in previous_line else r"[ \t]*[\r\n}\]]", rest):
            start += breaks[-1].start()
        else:
            start, rest = child.start, rest.lstrip(" \t")
    head = text[:start]
    if child.comma is None and len(container.children) > 1:
        comma = container.children[-2].comma or 0
        head = head[:comma] + head[comma + 1 :]
    return head + rest


def tidy(text: str, keys: Keys, kind: type, undo: UndoRecord) -> str:
    """Remove the containers that were made for an addition and now hold nothing."""
    node = container_at(text, keys, kind)
    if node is None or node.children or node.has_comments:
        return text
    if _label(keys) not in undo.containers:
        blank = undo.blanks.get(_label(keys), "")
        return text[: node.start + 1] + blank + text[node.end - 1 :]
    if not keys:
        before, after = text[: node.start], text[node.end :].removeprefix(line_end(text))
        return text if after else before.removesuffix(undo.lead)
    parent = container_at(text, keys[:-1])
    child = parent.child(keys[-1]) if parent else None
    return tidy(cut(text, parent, child), keys[:-1], dict, undo) if parent and child else text


def _append(text: str, container: Node, key: str | None, value: Any) -> str:
    closer = container.end - 1
    at = len(text[:closer].rstrip(_BLANKS))
    last = container.children[-1] if container.children else None
    written = "" if key is None else f"{json.dumps(key)}: "
    # Where the closing bracket has no line of its own, neither does the addition.
    if text[container.start + 1 : closer].strip() and not _breaks_line(text[at:closer]):
        written, tail = f" {written}{json.dumps(value)}", text[at:]
    else:
        newline, unit, outer = line_end(text), _indent_unit(text), _margin(text, container.start)
        margin = _margin(text, last.start) if last else outer + unit
        written = f"\n{written}{json.dumps(value, indent=unit)}".replace("\n", newline + margin)
        # Spaces that end the previous line stay on it.
        if trailing := re.match(r"[ \t]*(?=[\r\n])", text[at:closer]):
            at += trailing.end()
        tail = text[at:] if trailing else newline + outer + text[closer:]
    if last is None:
        return text[:at] + written + tail
    if last.comma is not None:
        return f"{text[:at]}{written},{tail}"
    return f"{text[: last.node.end]},{text[last.node.end : at]}{written}{tail}"


def _margin(text: str, position: int) -> str:
    line = text[max(text.rfind("\n", 0, position), text.rfind("\r", 0, position)) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _indent_unit(text: str) -> str:
    first = re.search(r'[\r\n]([ \t]+)"', text)
    return first[1] if first else "  "


def _breaks_line(text: str) -> bool:
    return "\n" in text or "\r" in text


def _label(keys: Keys) -> str:
    return "/".join(keys)
