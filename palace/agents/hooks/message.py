"""Reads the JSON message that a hook is given, and finds the session that it belongs to."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from palace.agents.hooks.clients import CLAUDE_CODE, HookClient, sender_of
from palace.agents.hooks.tool_calls import Edit, decoded, edits_in, first_text
from palace.errors import PalaceError
from palace.memory.records import Record
from palace.memory.sessions import hook_sessions
from palace.project import Project
from palace.workspace.discovery import PALACE_FOLDER, Checkout, enclosing_root

Output = dict[str, str]
"""What a handler has to say, under Claude Code's field names."""


class Message(NamedTuple):
    """A hook's input, in the same form for every client."""

    client: HookClient
    """The client that sent it, which may be running a hook that was installed for another."""
    event: str
    hook_id: str
    cwd: str
    start_folder: str | None
    is_resumed: bool
    edits: tuple[Edit, ...]


def read_message(event: str, fields: Any, named: HookClient) -> Message | None:
    """Return None for a tool call that edits nothing, since not every client applies a hook's matcher."""
    if not isinstance(fields, dict):
        raise PalaceError("The input is not a JSON object.")
    client = sender_of(fields, named)
    roots = fields.get("workspace_roots")
    cwd = str(fields.get("cwd") or (roots[0] if roots and isinstance(roots, list) else os.getcwd()))
    edits: tuple[Edit, ...] = ()
    if event in ("pre-edit", "post-edit"):
        arguments = decoded(fields.get("tool_input", fields.get("toolArgs")))
        if not _is_edit(client, fields, arguments):
            return None
        if not (edits := edits_in(arguments, os.path.abspath(cwd), is_done=event == "post-edit")):
            raise PalaceError("The input has no file_path, nor any other name of an edited file.")
    return Message(
        client=client,
        event=event,
        hook_id=first_text(fields, ("conversation_id", "session_id", "sessionId"))[:200],
        cwd=cwd,
        start_folder=os.environ.get(client.project_variable) if client.project_variable else None,
        is_resumed=fields.get("source") not in (None, "startup", "new"),
        edits=edits,
    )


def _is_edit(client: HookClient, fields: dict[str, Any], arguments: Any) -> bool:
    # Claude Code applies the matcher, which a user may have widened.
    if client is CLAUDE_CODE:
        return True
    tool, response = first_text(fields, ("tool_name", "toolName")), fields.get("tool_response")
    has_failed = isinstance(response, dict) and response.get("error")
    only_views = isinstance(arguments, dict) and arguments.get("command") == "view"
    return tool in client.tools and not has_failed and not only_views


def session_of(project: Project, message: Message) -> Record:
    """Made on first use, since hooks may have been installed in the middle of a session."""
    store, hook_id = project.shared_store, hook_id_of(message)
    found = hook_sessions.find(store, hook_id)
    return found or hook_sessions.start(store, project.workspace, message.client.name, hook_id)


def hook_id_of(message: Message) -> str:
    if not message.hook_id:
        raise PalaceError("The input has no session_id.")
    return message.hook_id


def root_of(message: Message) -> Path | None:
    """Return the session's project, if any. `cwd` follows the agent's `cd`, so it may lead elsewhere."""
    here, start = _project_at(message.cwd), _project_at(message.start_folder)
    if not (here and start):
        return found[0] if (found := here or start) else None
    is_worktree = here[1] and start[1] and here[1].common_dir == start[1].common_dir
    subject = message.edits[0].file if message.edits else here[0]
    return (
        start[0] if not is_worktree and Path(os.path.realpath(subject)).is_relative_to(start[0]) else here[0]
    )


def _project_at(folder: str | None) -> tuple[Path, Checkout | None] | None:
    if not (folder and os.path.isdir(folder)):
        return None
    root, checkout = enclosing_root(folder)
    return (root, checkout) if checkout or (root / PALACE_FOLDER).is_dir() else None
