"""The table of hook events.

A hook runs before every edit. Like the table of commands, this one imports a slow handler only to call it.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from palace.agents.hooks.clients import CLAUDE_CODE, hook_client
from palace.agents.hooks.edits import post_edit, pre_edit
from palace.agents.hooks.guardrails import settings_trouble, verdict
from palace.agents.hooks.message import Message, Output, read_message, root_of
from palace.agents.hooks.replies import as_context, is_left_to_another, reply
from palace.errors import PalaceError
from palace.memory.records import Record
from palace.project import Project
from palace.workspace.discovery import PALACE_FOLDER, enclosing_root


def answer(event: str, fields: Any, root: str | None = None, client: str | None = None) -> dict[str, Any]:
    """Return the whole JSON answer, which is empty if there is nothing to say."""
    if event not in _HANDLERS:
        raise PalaceError(f"There is no hook called {event!r}. Use one of: {', '.join(_HANDLERS)}.")
    named = hook_client(client) if client else CLAUDE_CODE
    if (message := read_message(event, fields, named)) is None:
        return {}
    folder = root or root_of(message)
    guard = _guard(message, folder)
    # Every hook repeats a denial, so that a guardrail never depends on another hook having run.
    if event == "pre-edit" and guard.get("permissionDecision") == "deny":
        return reply(message, guard)
    folder = folder or enclosing_root(message.cwd)[0]
    if is_left_to_another(message, named, folder):
        return {}
    output = guard if guard and event == "pre-edit" else _handle(message, folder, guard)
    if "permissionDecision" in output and not message.client.can_ask:
        is_heard = event == "post-edit" or message.client.takes_context_before
        output = as_context(output) if is_heard else {}
    return reply(message, output)


def _guard(message: Message, folder: str | Path | None) -> Output:
    """Return the strictest verdict of the guardrails. A client that can't hear a doubt before the edit
    hears it after.
    """
    client = message.client
    if message.event != "pre-edit" and (client.can_ask or client.takes_context_before):
        return {}
    verdicts = [found for edit in message.edits if (found := verdict(edit.file, folder))]
    return max(verdicts, key=lambda found: found["permissionDecision"] == "deny", default={})


def _handle(message: Message, folder: str | Path, notice: Output) -> Output:
    if message.event == "session-start" and (trouble := settings_trouble(folder)):
        notice = {"systemMessage": f"Palace's guardrails may not hold. {trouble}"}
    try:
        with Project(folder) as project:
            # An agent that works in a home folder must not leave a memory there.
            if not (project.workspace.is_git or (project.workspace.root / PALACE_FOLDER).is_dir()):
                return {}
            return _HANDLERS[message.event](project, message) | notice
    except PalaceError:
        if not notice:
            raise
        return notice


def _session_start(project: Project, message: Message) -> Output:
    from palace.agents.hooks.sessions import session_start

    return session_start(project, message)


def _session_end(project: Project, message: Message) -> Output:
    from palace.agents.hooks.sessions import session_end

    return session_end(project, message)


def _describe_file(project: Project, session: Record, path: str, room: int) -> str:
    from palace.agents.hooks.context import describe_file

    return describe_file(project, session, path, room)


_HANDLERS: dict[str, Callable[[Project, Message], Output]] = {
    "session-start": _session_start,
    "pre-edit": partial(pre_edit, describe_file=_describe_file),
    "post-edit": partial(post_edit, describe_file=_describe_file),
    "session-end": _session_end,
}
