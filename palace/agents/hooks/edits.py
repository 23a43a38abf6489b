"""The hooks that run before and after each edit. Most edits need only two look-ups."""

from collections.abc import Callable
from pathlib import Path

from palace.agents.hooks.message import Message, Output, session_of
from palace.agents.hooks.replies import MAX_CHARACTERS
from palace.agents.hooks.tool_calls import Edit
from palace.errors import PalaceError
from palace.memory.meta import ActivityMeta
from palace.memory.paths import shared_file
from palace.memory.records import NOTES_FOLDER, Record
from palace.memory.sessions import activities, hook_sessions, lifecycle
from palace.project import Project
from palace.workspace.declared_roles import why_generated
from palace.workspace.git.worktrees import differs_elsewhere, other_worktrees
from palace.workspace.guidance.finder import has_guidance

DescribeFile = Callable[[Project, Record, str, int], str]
_LEAST_ROOM = 1500
"""With fewer characters left in the answer, no further file is described."""


def pre_edit(project: Project, message: Message, describe_file: DescribeFile) -> Output:
    if message.client.takes_context_before:
        return _review(project, message, describe_file)
    return _review(project, message, None) if message.client.can_ask else {}


def post_edit(project: Project, message: Message, describe_file: DescribeFile) -> Output:
    # The review comes first, because a logged edit counts as proof that the agent knew the file's notes.
    try:
        output = {} if message.client.takes_context_before else _review(project, message, describe_file)
    finally:
        for path in _by_path(project, message):
            activities.log(
                project.shared_store, session_of(project, message).id, "file_edit", path, "success", ""
            )
    if message.client.can_ask:  # The user was asked before the edit.
        return {key: text for key, text in output.items() if key == "additionalContext"}
    return output


def _by_path(project: Project, message: Message) -> dict[str, Edit]:
    """Return the edits by their path in the project. A patch may also name files outside it."""
    edits, errors = {}, []
    for edit in message.edits:
        try:
            edits[shared_file(project.workspace, edit.file)] = edit
        except PalaceError as error:
            errors.append(error)
    if not edits:
        raise errors[0]
    return edits


def _review(project: Project, message: Message, describe_file: DescribeFile | None) -> Output:
    """Join what there is to say about each of the edited files."""
    edits, session = _by_path(project, message), session_of(project, message)
    output: Output = {}
    for path, edit in edits.items():
        room = MAX_CHARACTERS - sum(map(len, output.values()))
        describe = describe_file if room >= _LEAST_ROOM else None
        for key, text in _review_file(project, session, path, edit, describe, room).items():
            is_first = key not in output or key == "permissionDecision"
            output[key] = text if is_first else f"{output[key]}\n\n{text}"
    return output


def _review_file(
    project: Project, session: Record, path: str, edit: Edit, describe_file: DescribeFile | None, room: int
) -> Output:
    store = project.shared_store
    own = activities.on_file(store, session, path)
    last_edit = next((each.created_at for each in own if ActivityMeta.of(each).kind == "file_edit"), "")
    output: Output = {}
    logged, said = activities.live_edits(store, path, session.id), []
    if other_worktrees(project.workspace.checkout) and (
        logged or differs_elsewhere(Path(edit.file).resolve())
    ):
        from palace.agents.hooks.worktrees import compare_worktrees

        changes, unsettled = compare_worktrees(
            project, session, path, edit, room // 2 if describe_file else 0
        )
        logged = [(other, theirs) for other, theirs in logged if other.id in unsettled]
        said.append(changes)
    # Keep asking until this session has edited the file after the others did, as then the user agreed.
    if rivals := [s for s, theirs in logged if theirs.created_at > last_edit]:
        names = "; ".join(f"{lifecycle.agent_of(s)} ({s.body[:200] or 'no goal given'})" for s in rivals[:5])
        output = {
            "permissionDecision": "ask",
            "permissionDecisionReason": f"{path} is being edited by {names}.",
        }
    is_news = not any(hook_sessions.is_remembered(session, each) for each in own)
    has_news = is_news and (
        rivals
        or _has_notes(project)
        or ((clone := project.clone_holding(path)) and _has_notes(clone))
        or why_generated(project.workspace, path)
        or has_guidance(project.workspace, path)
    )
    if has_news and describe_file:
        said.append(describe_file(project, session, path, room - sum(len(text) + 2 for text in said)))
    if context := "\n\n".join(filter(None, said)):
        output["additionalContext"] = context
    return output


def _has_notes(project: Project) -> bool:
    return project.shared_store.has_anchors() or (project.workspace.root / NOTES_FOLDER).is_dir()
