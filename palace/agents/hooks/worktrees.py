"""Tells an agent, before an edit, what the other worktrees have changed in the file."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from palace.agents.hooks.limits import within_limits
from palace.agents.hooks.tool_calls import Edit
from palace.errors import BusyError
from palace.memory.meta import ActivityMeta
from palace.memory.records import Record
from palace.memory.sessions import activities, hook_sessions
from palace.operations.conflicts.overlap import Intent, Replacement
from palace.operations.conflicts.report import conflicts
from palace.project import Project
from palace.workspace.discovery import enclosing_checkout
from palace_outputs.documents.sessions import Conflicts


class Findings(NamedTuple):
    text: str
    """What the agent has not been told yet."""
    rivals: set[str]
    """The sessions whose logged edits may still collide with this one."""


def compare_worktrees(project: Project, session: Record, path: str, edit: Edit, room: int) -> Findings:
    """The text takes at most `room` characters. The edited copy of the file may lie in any worktree."""
    store, checkout = project.shared_store, enclosing_checkout(Path(edit.file).resolve().parent)
    if checkout and checkout.common_dir != project.workspace.git_common_dir:
        checkout = None
    replacements = [Replacement(*pair) for pair in zip(edit.passages, edit.counterparts, strict=True)]
    found = conflicts(project, path, session.id, Intent("", replacements, edit.content), checkout)
    rivals = {each.session_id for each in found if each.overlaps is not False}
    if not (room and (changed := [each for each in found if each.change])):
        return Findings("", rivals)
    facts = sorted((each.folder, each.change, sorted(each.symbols), bool(each.overlaps)) for each in changed)
    digest = hashlib.sha256(ascii(facts).encode()).hexdigest()[:12]
    told = (
        each for each in activities.on_file(store, session, path) if ActivityMeta.of(each).details == digest
    )
    if any(hook_sessions.is_remembered(session, each) for each in told):
        return Findings("", rivals)
    with suppress(BusyError):  # the agent is then told once more
        activities.log(store, session.id, activities.BRIEFED, path, "", digest)
    return Findings(within_limits(Conflicts(path=path, exists=True, conflicts=changed), room), rivals)
