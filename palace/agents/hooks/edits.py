"""The hooks that run before and after each edit. Most edits need only two look-ups."""

from collections.abc import Callable

from palace.agents.hooks.message import Message, Output, edited_path, session_of
from palace.memory.meta import ActivityMeta
from palace.memory.paths import shared_file
from palace.memory.records import NOTES_FOLDER, Record
from palace.memory.sessions import activities, hook_sessions, lifecycle
from palace.project import Project
from palace.workspace.declared_roles import why_generated


def pre_edit(
    project: Project, message: Message, describe_file: Callable[[Project, Record, str], str]
) -> Output:
    path = shared_file(project.workspace, edited_path(message))
    store, session = project.shared_store, session_of(project, message)
    own = activities.on_file(store, session, path)
    last_edit = next((each.created_at for each in own if ActivityMeta.of(each).kind == "file_edit"), "")
    output: Output = {}
    # Keep asking until this session has edited the file after the others did, as then the user agreed.
    if rivals := [
        s for s, edit in activities.live_edits(store, path, session.id) if edit.created_at > last_edit
    ]:
        names = "; ".join(f"{lifecycle.agent_of(s)} ({s.body[:200] or 'no goal given'})" for s in rivals[:5])
        output = {
            "permissionDecision": "ask",
            "permissionDecisionReason": f"{path} is being edited by {names}.",
        }
    is_news = not any(hook_sessions.is_remembered(session, each) for each in own)
    has_news = is_news and (rivals or _has_notes(project) or why_generated(project.workspace, path))
    if has_news and (context := describe_file(project, session, path)):
        output["additionalContext"] = context
    return output


def post_edit(project: Project, message: Message) -> Output:
    path = shared_file(project.workspace, edited_path(message))
    activities.log(project.shared_store, session_of(project, message).id, "file_edit", path, "success", "")
    return {}


def _has_notes(project: Project) -> bool:
    return project.shared_store.has_anchors() or (project.workspace.root / NOTES_FOLDER).is_dir()
