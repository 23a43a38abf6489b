"""The table of hook events.

A hook runs before every edit. Like the table of commands, this one imports a slow handler only to call it.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from palace.agents.hooks.edits import post_edit, pre_edit
from palace.agents.hooks.guardrails import settings_trouble, verdict
from palace.agents.hooks.message import Message, Output, edited_path, root_of
from palace.errors import PalaceError
from palace.memory.records import Record
from palace.project import Project
from palace.workspace.discovery import PALACE_FOLDER, enclosing_root


def answer(event: str, message: Any, root: str | None = None) -> dict[str, Any]:
    """Return the whole JSON answer, which is empty if there is nothing to say."""
    if event not in _EVENTS:
        raise PalaceError(f"There is no hook called {event!r}. Use one of: {', '.join(_EVENTS)}.")
    if not isinstance(message, dict):
        raise PalaceError("The input is not a JSON object.")
    name, handle = _EVENTS[event]
    folder = root or root_of(message)
    if event == "pre-edit" and (output := verdict(edited_path(message), folder)):
        return {"hookSpecificOutput": {"hookEventName": name, **output}}
    folder = folder or enclosing_root(str(message.get("cwd") or "."))[0]
    notice = {}
    if event == "session-start" and (trouble := settings_trouble(folder)):
        notice = {"systemMessage": f"Palace's guardrails may not hold. {trouble}"}
    try:
        with Project(folder) as project:
            # An agent that works in a home folder must not leave a memory there.
            if not (project.workspace.is_git or (project.workspace.root / PALACE_FOLDER).is_dir()):
                return {}
            output = handle(project, message)
    except PalaceError:
        if not notice:
            raise
        output = {}
    return ({"hookSpecificOutput": {"hookEventName": name, **output}} if output else {}) | notice


def _session_start(project: Project, message: Message) -> Output:
    from palace.agents.hooks.sessions import session_start

    return session_start(project, message)


def _session_end(project: Project, message: Message) -> Output:
    from palace.agents.hooks.sessions import session_end

    return session_end(project, message)


def _describe_file(project: Project, session: Record, path: str) -> str:
    from palace.agents.hooks.context import describe_file

    return describe_file(project, session, path)


_EVENTS: dict[str, tuple[str, Callable[[Project, Message], Output]]] = {
    "session-start": ("SessionStart", _session_start),
    "pre-edit": ("PreToolUse", partial(pre_edit, describe_file=_describe_file)),
    "post-edit": ("PostToolUse", post_edit),
    "session-end": ("SessionEnd", _session_end),
}
