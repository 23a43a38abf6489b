"""How each client runs hooks, as rows of data. Both `palace hook` and `palace install` read them."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from palace.errors import PalaceError

EVENTS = ("session-start", "pre-edit", "post-edit", "session-end")
_CLAUDE_EVENTS = ("SessionStart", "PreToolUse", "PostToolUse", "SessionEnd")
_CAMEL_EVENTS = ("sessionStart", "preToolUse", "postToolUse", "sessionEnd")
# Handlers answer with Claude Code's field names. These tables say where each field goes for a client.
_CLAUDE_FIELDS = {
    "permissionDecision": ("hookSpecificOutput.permissionDecision",),
    "permissionDecisionReason": ("hookSpecificOutput.permissionDecisionReason",),
    "additionalContext": ("hookSpecificOutput.additionalContext",),
    "systemMessage": ("systemMessage",),
}


class HookClient(NamedTuple):
    name: str
    file: str
    tools: tuple[str, ...]
    """The tools that edit files."""
    events: tuple[str, ...] = _CLAUDE_EVENTS
    """The client's names for `EVENTS`, in that order."""
    fields: Mapping[str, tuple[str, ...]] = _CLAUDE_FIELDS
    can_ask: bool = True
    """Whether a hook can have the user confirm an edit. If not, the agent is told the reason."""
    takes_context_before: bool = True
    """Whether context can be added before an edit. If not, it is added after."""
    project_variable: str | None = None
    """The variable that holds the folder in which the session started."""
    also_runs: tuple[str, ...] = ()
    """The clients whose hooks it runs beside its own."""
    signs: tuple[tuple[str, ...], ...] = ()
    """Sets of keys, any of which tells its messages from those of the clients in `also_runs`."""
    layout: Literal["grouped", "flat"] = "grouped"
    """Whether an event's list holds groups of handlers, or the handlers themselves."""
    has_matchers: bool = True
    command_keys: tuple[str, ...] = ("command",)
    version: int | None = None
    """The `version` that its file must state."""
    end_timeout: int | None = None
    """The seconds to allow `session-end`, where the client's default is too short."""
    hides_failure: bool = True
    """Whether the installed command is made to exit with 0 where Palace is missing."""

    def event_name(self, event: str) -> str:
        return self.events[EVENTS.index(event)]

    def command(self, event: str) -> str:
        return f"palace hook {event}" if self is CLAUDE_CODE else f"palace hook {event} --client {self.name}"


CLAUDE_CODE = HookClient(
    "claude-code",
    ".claude/settings.json",
    tools=("Edit", "MultiEdit", "Write", "NotebookEdit"),
    project_variable="CLAUDE_PROJECT_DIR",
)
CODEX = HookClient("codex", ".codex/hooks.json", tools=("apply_patch",), can_ask=False, end_timeout=3)
GEMINI = HookClient(
    "gemini",
    ".gemini/settings.json",
    tools=("write_file", "replace"),
    events=("SessionStart", "BeforeTool", "AfterTool", "SessionEnd"),
    fields=_CLAUDE_FIELDS | {"permissionDecision": ("decision",), "permissionDecisionReason": ("reason",)},
    can_ask=False,
    takes_context_before=False,
    project_variable="GEMINI_PROJECT_DIR",
)
CURSOR = HookClient(
    "cursor",
    ".cursor/hooks.json",
    tools=("Write", "Edit", "StrReplace", "ApplyPatch", "Delete"),
    events=_CAMEL_EVENTS,
    fields={
        "permissionDecision": ("permission",),
        "permissionDecisionReason": ("agent_message", "user_message"),
        "additionalContext": ("additional_context",),
    },
    can_ask=False,
    takes_context_before=False,
    project_variable="CURSOR_PROJECT_DIR",
    also_runs=("claude-code",),
    signs=(("conversation_id",),),
    layout="flat",
    version=1,
    # Cursor lets an edit through when the command is missing, so it needs no shell syntax around it.
    hides_failure=False,
)
VSCODE = HookClient(
    "vscode",
    ".github/hooks/palace-vscode.json",
    tools=(
        "create_file",
        "replace_string_in_file",
        "multi_replace_string_in_file",
        "insert_edit_into_file",
        "edit_notebook_file",
        "apply_patch",
    ),
    events=_CLAUDE_EVENTS[:3],
    also_runs=("copilot", "claude-code"),
    signs=(("timestamp", "transcript_path"), ("timestamp", "tool_use_id"), ("hookEventName",)),
    layout="flat",
    has_matchers=False,
    version=1,
)
COPILOT = HookClient(
    "copilot",
    ".github/hooks/palace-copilot.json",
    # It gives its tools Claude Code's names when it runs Claude Code's hooks.
    tools=("create", "edit", "str_replace_editor", "apply_patch", "Write", "Edit"),
    events=_CAMEL_EVENTS,
    fields={name: (name,) for name in _CLAUDE_FIELDS if name != "systemMessage"},
    takes_context_before=False,
    also_runs=("vscode", "claude-code"),
    signs=(("timestamp",),),
    layout="flat",
    command_keys=("bash", "powershell"),
    version=1,
)
# The first row whose signs fit a message is its sender, so the more particular signs come first.
HOOK_CLIENTS = {client.name: client for client in (CLAUDE_CODE, CODEX, GEMINI, CURSOR, VSCODE, COPILOT)}


def hook_client(name: str) -> HookClient:
    if name not in HOOK_CLIENTS:
        raise PalaceError(f"There are no hooks for {name!r}. Use one of: {', '.join(HOOK_CLIENTS)}.")
    return HOOK_CLIENTS[name]


def sender_of(fields: Mapping[str, Any], named: HookClient) -> HookClient:
    """Return the client that sent a message to the hook that was installed for `named`."""
    for client in HOOK_CLIENTS.values():
        runs_hook = client is named or named.name in client.also_runs
        if runs_hook and any(all(key in fields for key in keys) for keys in client.signs):
            return client
    return named
