"""What install adds to a file: a server's entry in JSON or TOML, or a block of rules."""

import re
from dataclasses import dataclass
from typing import Any, Protocol

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable, Table

from palace.agents.install import json_splices
from palace.agents.install.json_spans import Node
from palace.agents.install.settings_file import line_end
from palace.agents.install.undo_records import UndoRecord
from palace.errors import PalaceError
from palace.workspace.files.own_outputs import RULES_BEGIN, RULES_END

_RULES = """\
## Palace

The `palace` MCP server is this repository's code index, and the memory that its agents share.

- Before you grep or read, ask it. If you know the name, `explore_symbol` is the cheapest call. If not, call
  `explore_context` with one line on the likely cause, and the `names` that you would grep for.
- When something surprises you, `store` it.
- Without MCP, use `palace explore "the cause" --name NAME --full`, `palace brief FILE` and
  `palace store "a note"`."""


class Addition(Protocol):
    """Something that install adds, which can be found in a file's text, inserted and removed."""

    @property
    def label(self) -> str:
        """Its name in messages and undo records."""

    @property
    def value(self) -> Any: ...

    @property
    def former(self) -> Any:
        """What earlier versions of Palace wrote in its place, which install upgrades."""

    def find(self, text: str) -> Any:
        """Return what the text has in its place, or None. That equals `value` only if nobody edited it."""

    def insert(self, text: str, undo: UndoRecord) -> str: ...

    def remove(self, text: str, undo: UndoRecord) -> str: ...


@dataclass(frozen=True)
class _Server:
    key: str
    name: str
    value: dict[str, Any]

    @property
    def label(self) -> str:
        return f"entry `{self.name}`"

    @property
    def former(self) -> dict[str, Any]:
        return {key: value for key, value in self.value.items() if key not in ("env", "env_vars")}


class JsonServer(_Server):
    @staticmethod
    def all_in(text: str, key: str) -> dict[str, Any]:
        servers = json_splices.container_at(text, [key])
        return servers.value if servers else {}

    def find(self, text: str) -> Any:
        servers = json_splices.container_at(text, [self.key])
        child = servers.child(self.name) if servers else None
        if child is None:
            return None
        return text[child.start : child.node.end] if is_unusual(child.node) else child.node.value

    def insert(self, text: str, undo: UndoRecord) -> str:
        return json_splices.insert(text, [self.key], self.name, self.value, undo)

    def remove(self, text: str, undo: UndoRecord) -> str:
        servers = json_splices.container_at(text, [self.key])
        if servers and (child := servers.child(self.name)):
            text = json_splices.cut(text, servers, child)
        return json_splices.tidy(text, [self.key], dict, undo)


class TomlServer(_Server):
    """A server's table in a TOML file. tomlkit reads and writes it, and it goes at the end of the file."""

    @staticmethod
    def all_in(text: str, key: str) -> dict[str, Any]:
        servers = _parse_toml(text).unwrap().get(key, {})
        if not isinstance(servers, dict):
            raise PalaceError(f"`{key}` has the wrong type. Write each server as a table, [{key}.NAME].")
        return servers

    def find(self, text: str) -> Any:
        entry = self.all_in(text, self.key).get(self.name)
        # An entry that was rewritten in another form, or commented on, counts as edited.
        return entry if entry is None or self._span(text) else [entry]

    def insert(self, text: str, undo: UndoRecord) -> str:
        if isinstance(_parse_toml(text).get(self.key), InlineTable):
            raise PalaceError(
                f"`{self.key}` is an inline table, which can't be added to. "
                f"Write each server as a table, [{self.key}.NAME]."
            )
        return _append(text, tomlkit.dumps({self.key: {self.name: self.value}}).strip(), undo)

    def remove(self, text: str, undo: UndoRecord) -> str:
        span = self._span(text)
        return _cut(text, *span, undo) if span else text

    def _span(self, text: str) -> tuple[int, int] | None:
        """Return where the entry is written, if it is a table of its own with no comment inside."""
        table = _parse_toml(text).get(self.key, {}).get(self.name)
        if not isinstance(table, Table):
            return None
        # To tomlkit, the comments above the next table are the end of this one.
        body = re.sub(r"(?m)(?:\s*+^[ \t]*#.*)*\s*\Z", "", table.as_string())
        found = re.search(rf"(?m)^[ \t]*\[{self.key}\.{self.name}\]\s+{re.escape(body.lstrip())}[ \t]*", text)
        return found.span() if found and "#" not in body else None


def _parse_toml(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except (TOMLKitError, RecursionError) as error:
        raise PalaceError(f"It is not valid TOML: {error}. Mend that line.") from error


class Rules:
    label = "block about Palace"
    value = former = f"{RULES_BEGIN}\n{_RULES}\n{RULES_END}"

    def find(self, text: str) -> str | None:
        span = self._span(text)
        return re.sub(r"\r\n?", "\n", text[span[0] : span[1]]) if span else None

    def insert(self, text: str, undo: UndoRecord) -> str:
        return _append(text, self.value, undo)

    def remove(self, text: str, undo: UndoRecord) -> str:
        span = self._span(text)
        return _cut(text, *span, undo) if span else text

    def _span(self, text: str) -> tuple[int, int] | None:
        begin = text.find(RULES_BEGIN)
        if begin < 0:
            return None
        if (end := text.find(RULES_END, begin)) < 0:
            raise PalaceError(f"It has {RULES_BEGIN} but no {RULES_END}. Close the block, or delete it.")
        return begin, end + len(RULES_END)


def is_unusual(node: Node) -> bool:
    """Say whether a node must be compared as text: a comment counts as an edit, and null is not absence."""
    return node.has_comments or node.value is None


def _append(text: str, block: str, undo: UndoRecord) -> str:
    newline = line_end(text)
    undo.lead = "" if not text else newline if text.endswith(("\n", newline)) else newline * 2
    return text + undo.lead + f"{block}\n".replace("\n", newline)


def _cut(text: str, start: int, end: int, undo: UndoRecord) -> str:
    # The block's own line end: the file's may be mixed, or an editor may have changed them all.
    newline = line_end(text[start:])
    before, after = text[:start], text[end:].removeprefix(newline)
    if undo.lead.count(line_end(undo.lead)) == 2 and not after:
        return before.removesuffix(newline * 2)
    without_gap = before.removesuffix(newline)
    return (without_gap if without_gap.endswith(("\n", newline)) else before) + after
