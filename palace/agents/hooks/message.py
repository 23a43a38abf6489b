"""Reads the JSON message that a hook is given, and finds the session that it belongs to."""

import os
from pathlib import Path
from typing import Any

from palace.errors import PalaceError
from palace.memory.records import Record
from palace.memory.sessions import hook_sessions
from palace.project import Project
from palace.workspace.discovery import enclosing_root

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


def root_of(message: Message) -> Path:
    return enclosing_root(str(message.get("cwd") or "."))[0]


def _text(fields: Message, key: str) -> str:
    if not (isinstance(value := fields.get(key), str) and value):
        raise PalaceError(f"The input has no {key}.")
    return value
