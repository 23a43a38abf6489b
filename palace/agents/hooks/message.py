"""Reads the JSON message that a hook is given, and finds the session that it belongs to."""

import os
from pathlib import Path
from typing import Any

from palace.errors import PalaceError
from palace.memory.records import Record
from palace.memory.sessions import hook_sessions
from palace.project import Project
from palace.workspace.discovery import PALACE_FOLDER, Checkout, enclosing_root

AGENT = "claude-code"

Message = dict[str, Any]
Output = dict[str, str]


def session_of(project: Project, message: Message) -> Record:
    """Made on first use, since hooks may have been installed in the middle of a session."""
    store, hook_id = project.shared_store, hook_id_of(message)
    return hook_sessions.find(store, hook_id) or hook_sessions.start(store, project.workspace, AGENT, hook_id)


def hook_id_of(message: Message) -> str:
    return _text(message, "session_id")[:200]


def edited_path(message: Message) -> str:
    tool = message.get("tool_input")
    tool = tool if isinstance(tool, dict) else {}
    path = _text(tool, "notebook_path" if "notebook_path" in tool else "file_path")
    return os.path.join(str(message.get("cwd") or os.getcwd()), path)


def root_of(message: Message) -> Path | None:
    """Return the session's project, if any. `cwd` follows the agent's `cd`, so it may lead elsewhere."""
    here, start = (
        _project_at(str(message.get("cwd") or ".")),
        _project_at(os.environ.get("CLAUDE_PROJECT_DIR")),
    )
    if not (here and start):
        return found[0] if (found := here or start) else None
    is_worktree = here[1] and start[1] and here[1].common_dir == start[1].common_dir
    subject = edited_path(message) if "tool_input" in message else here[0]
    return (
        start[0] if not is_worktree and Path(os.path.realpath(subject)).is_relative_to(start[0]) else here[0]
    )


def _project_at(folder: str | None) -> tuple[Path, Checkout | None] | None:
    if not (folder and os.path.isdir(folder)):
        return None
    root, checkout = enclosing_root(folder)
    return (root, checkout) if checkout or (root / PALACE_FOLDER).is_dir() else None


def _text(fields: Message, key: str) -> str:
    if not (isinstance(value := fields.get(key), str) and value):
        raise PalaceError(f"The input has no {key}.")
    return value
