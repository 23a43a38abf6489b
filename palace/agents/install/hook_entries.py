"""A hook's entry in a client's settings: what install writes, and how it is found again."""

from dataclasses import dataclass
from typing import Any

from palace.agents.hooks.clients import EVENTS, HookClient
from palace.agents.install import json_splices
from palace.agents.install.additions import is_unusual
from palace.agents.install.json_spans import Child, Node
from palace.agents.install.undo_records import UndoRecord

# Some clients refuse the edit when a hook fails, as it does where Palace isn't installed. POSIX shells and
# PowerShell run the first `exit` and take the rest as a comment. cmd.exe knows only the second.
NEVER_FAIL = " ; exit 0 # || exit 0"
_VERSION = "version"


@dataclass(frozen=True)
class Hook:
    client: HookClient
    event: str

    @property
    def name(self) -> str:
        """The client's name for the event."""
        return self.client.event_name(self.event)

    @property
    def label(self) -> str:
        return f"hook `{self.client.command(self.event)}`"

    @property
    def value(self) -> dict[str, Any]:
        return self._entry(NEVER_FAIL if self.client.hides_failure else "")

    @property
    def former(self) -> dict[str, Any]:
        return self._entry("")

    def _entry(self, ending: str) -> dict[str, Any]:
        client = self.client
        handler: dict[str, Any] = {"type": "command"}
        handler |= dict.fromkeys(client.command_keys, client.command(self.event) + ending)
        if self.event == "session-end" and client.end_timeout:
            handler["timeout"] = client.end_timeout
        is_limited = client.has_matchers and self.event in ("pre-edit", "post-edit")
        matcher = {"matcher": "|".join(client.tools)} if is_limited else {}
        return matcher | (handler if client.layout == "flat" else {"hooks": [handler]})

    def find(self, text: str) -> Any:
        if (place := self._place(text)) is None:
            return None
        _, entry, handler = place
        alone = handler.node if _shared_list(entry) else entry.node
        if is_unusual(alone):
            return text[alone.start : alone.end]
        return entry.node.value if handler is entry else entry.node.value | {"hooks": [handler.node.value]}

    def insert(self, text: str, undo: UndoRecord) -> str:
        top = json_splices.container_at(text, [])
        if self.client.version and not (top and top.child(_VERSION)):
            undo.containers.add(_VERSION)
            text = json_splices.insert(text, [], _VERSION, self.client.version, undo)
        return json_splices.insert(text, ["hooks", self.name], None, self.value, undo)

    def remove(self, text: str, undo: UndoRecord) -> str:
        if place := self._place(text):
            entries, entry, handler = place
            if handlers := _shared_list(entry):
                return json_splices.cut(text, handlers, handler)
            text = json_splices.cut(text, entries, entry)
        return _without_version(json_splices.tidy(text, ["hooks", self.name], list, undo), undo)

    def _place(self, text: str) -> tuple[Node, Child, Child] | None:
        """Return the event's list, the entry in it, and the handler, which in a flat list is the entry."""
        if (entries := json_splices.container_at(text, ["hooks", self.name], list)) is None:
            return None
        for entry in entries.children:
            group = entry.node.child("hooks")
            for handler in group.node.children if group else [entry]:
                commands = (handler.node.child(key) for key in ("command", *self.client.command_keys))
                # Also `uv run palace hook ...`, which must not be doubled.
                if any(each and f"palace hook {self.event}" in str(each.node.value) for each in commands):
                    return entries, entry, handler
        return None


def hooks_of(client: HookClient) -> list[Hook]:
    return [Hook(client, event) for event in EVENTS[: len(client.events)]]


def _shared_list(entry: Child) -> Node | None:
    """Return a group's handlers, if the user's own are among them."""
    group = entry.node.child("hooks")
    return group.node if group and len(group.node.children) > 1 else None


def _without_version(text: str, undo: UndoRecord) -> str:
    """Remove the version that install added, once no hook is left that needs it."""
    top = json_splices.container_at(text, [])
    if not (top and _VERSION in undo.containers and (version := top.child(_VERSION))):
        return text
    if any(top.value.get("hooks", {}).values()):
        return text
    return json_splices.tidy(json_splices.cut(text, top, version), [], dict, undo)
