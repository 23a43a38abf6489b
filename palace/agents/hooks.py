"""The memory protocol, played for an agent by its client's hooks. See docs/hooks.md.

Most edits need no more than the guardrails and two look-ups, so all else is imported when it is needed.
"""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from palace.errors import PalaceError
from palace.memory.paths import shared_file
from palace.memory.records import NOTES_FOLDER, Record
from palace.memory.sessions import activities, hook_sessions
from palace.memory.sessions import lifecycle as sessions
from palace.project import Project
from palace.workspace.discovery import PALACE_FOLDER, enclosing_root

if TYPE_CHECKING:
    from palace_outputs.document import Listing

AGENT = "claude-code"
MAX_CHARACTERS = 9500
MAX_TOKENS = 2000
_RULES = {"doNotTouch": "must not be touched", "readOnly": "is read-only"}

Output = dict[str, str]


def answer(event: str, message: Any, root: str | None = None) -> Output:
    if event not in _EVENTS:
        raise PalaceError(f"There is no hook called {event!r}. Use one of: {', '.join(_EVENTS)}.")
    if not isinstance(message, dict):
        raise PalaceError("The input is not a JSON object.")
    name, handle = _EVENTS[event]
    with Project(root or _root_of(message)) as project:
        # An agent that works in a home folder must not leave a memory there.
        if not (project.workspace.is_git or (project.workspace.root / PALACE_FOLDER).is_dir()):
            return {}
        output = handle(project, message)
    return {"hookEventName": name, **output} if output else {}


def _session_start(project: Project, message: dict[str, Any]) -> Output:
    from palace.operations.sessions.briefs import wake_up

    store, session = project.memory.shared, _session(project, message)
    if message.get("source") not in (None, "startup"):
        hook_sessions.restart(store, session)
    opening = f"Your Palace sessionId is {session.id}. Your edits are logged for you.\n\n"
    return {"additionalContext": opening + _written(wake_up(project, session.id))}


def _pre_edit(project: Project, message: dict[str, Any]) -> Output:
    spelling = _edited(message)
    path = shared_file(project.workspace, spelling)
    if refusal := _refusal(project, path, spelling):
        return {"permissionDecision": "deny", "permissionDecisionReason": refusal}
    store, session = project.memory.shared, _session(project, message)
    own = activities.on_file(store, session, path)
    last_edit = next((each.created_at for each in own if each.meta.get("kind") == "file_edit"), "")
    output: Output = {}
    # Asked until this session edits after them, which means that the user agreed.
    if rivals := [
        s for s, edit in activities.live_edits(store, path, session.id) if edit.created_at > last_edit
    ]:
        names = "; ".join(f"{sessions.agent_of(s)} ({s.body[:200] or 'no goal given'})" for s in rivals[:5])
        output = {
            "permissionDecision": "ask",
            "permissionDecisionReason": f"{path} is being edited by {names}.",
        }
    is_news = not any(hook_sessions.is_remembered(session, each) for each in own)
    if is_news and (context := _context(project, session, path, bool(rivals))):
        output["additionalContext"] = context
    return output


def _post_edit(project: Project, message: dict[str, Any]) -> Output:
    path = shared_file(project.workspace, _edited(message))
    activities.log(project.memory.shared, _session(project, message).id, "file_edit", path, "success", "")
    return {}


def _session_end(project: Project, message: dict[str, Any]) -> Output:
    from palace.operations.sessions.activity import end_session

    if session := hook_sessions.find(project.memory.shared, _hook_id(message)):
        end_session(project, session.id)
    return {}


def _refusal(project: Project, path: str, spelling: str) -> str:
    workspace = project.workspace
    real = Path(os.path.realpath(spelling))
    behind_links = (
        [real.relative_to(workspace.root).as_posix()] if real.is_relative_to(workspace.root) else []
    )
    for each in (path, *behind_links):
        if rule := workspace.guardrails.rule_for(each):
            return f"{each} {_RULES[rule[0]]} (Palace's guardrail {rule[1]}). Ask the user if it must change."
    return ""


def _context(project: Project, session: Record, path: str, has_rivals: bool) -> str:
    store = project.memory.shared
    has_notes = store.has_anchors() or (project.workspace.root / NOTES_FOLDER).is_dir()
    if not (has_notes or has_rivals):
        return ""
    from palace.operations.sessions.activity import edit_context

    context = edit_context(project, path, session.id)
    if not (context.conflicts or context.postmortems or context.notes):
        return ""
    activities.log(store, session.id, activities.BRIEFED, path, "", "")
    return _written(context)


def _written(document: "Listing") -> str:
    from palace_outputs.render.budget import fit
    from palace_outputs.render.markdown import to_markdown

    tokens = MAX_TOKENS
    while len(text := to_markdown(fit(document, to_markdown, tokens))) > MAX_CHARACTERS:
        tokens = tokens * 3 // 4
    return text


def _session(project: Project, message: dict[str, Any]) -> Record:
    """Made on first use, since hooks may have been installed in the middle of a session."""
    store, hook_id = project.memory.shared, _hook_id(message)
    return hook_sessions.find(store, hook_id) or hook_sessions.start(store, project.workspace, AGENT, hook_id)


def _hook_id(message: dict[str, Any]) -> str:
    return _text(message, "session_id")[:200]


def _edited(message: dict[str, Any]) -> str:
    tool = message.get("tool_input")
    tool = tool if isinstance(tool, dict) else {}
    path = _text(tool, "notebook_path" if "notebook_path" in tool else "file_path")
    return os.path.join(str(message.get("cwd") or os.getcwd()), path)


def _root_of(message: dict[str, Any]) -> Path:
    return enclosing_root(str(message.get("cwd") or "."))[0]


def _text(fields: dict[str, Any], key: str) -> str:
    if not (isinstance(value := fields.get(key), str) and value):
        raise PalaceError(f"The input has no {key}.")
    return value


_EVENTS = {
    "session-start": ("SessionStart", _session_start),
    "pre-edit": ("PreToolUse", _pre_edit),
    "post-edit": ("PostToolUse", _post_edit),
    "session-end": ("SessionEnd", _session_end),
}
