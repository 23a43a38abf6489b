"""Joins the edits that sessions have logged with what the other worktrees have really changed."""

import os

from msgspec.structs import replace

from palace.memory.meta import SessionMeta
from palace.memory.records import Record
from palace.memory.sessions import activities, lifecycle
from palace.operations.conflicts.overlap import Change, Intent, changes_elsewhere
from palace.project import Project
from palace.workspace.clock import timestamp_of
from palace.workspace.discovery import Checkout
from palace.workspace.git.worktrees import Worktree, other_worktrees
from palace_outputs.documents.sessions import Conflict

OWN_CHANGES = Intent()


def conflicts(
    project: Project,
    path: str,
    session_id: str | None = None,
    intent: Intent = OWN_CHANGES,
    checkout: Checkout | None = None,
) -> list[Conflict]:
    """One conflict for each other live session that edited the file, and each worktree that changed it."""
    workspace = project.workspace
    edits = activities.live_edits(project.shared_store, path, session_id)
    if not project.sees_code:
        return [_logged(path, *each) for each in edits]
    changes = changes_elsewhere(workspace, path, intent, checkout)
    others = other_worktrees(workspace.checkout) if edits else []
    found, claimed = [], []
    for session, edit in edits:
        conflict = _logged(path, session, edit)
        home = _home_of(conflict.worktree, workspace.worktree_name, others)
        if change := next((each for each in changes if each.worktree == home), None):
            claimed.append(change)
            found.append(_with_change(conflict, change))
        elif not (home and _was_written(project, home, path, session)):
            found.append(replace(conflict, branch=home.branch if home else ""))
    for change in changes:
        if change not in claimed:
            edited_at = timestamp_of(change.modified) if change.modified else ""
            unlogged = Conflict(
                path=path, session_id="", agent_type="", goal="", worktree="", edited_at=edited_at, symbols=[]
            )
            found.append(_with_change(unlogged, change))
    return sorted(found, key=lambda each: (True, None, False).index(each.overlaps))


def only_logged(project: Project, path: str, session_id: str) -> list[Conflict]:
    """The logged edits that no worktree shows as a change. Git is run only if some edit was logged."""
    is_logged = activities.live_edits(project.shared_store, path, session_id)
    return [each for each in conflicts(project, path, session_id) if not each.change] if is_logged else []


def _logged(path: str, session: Record, edit: Record) -> Conflict:
    return Conflict(
        path=path,
        session_id=session.id,
        agent_type=lifecycle.agent_of(session),
        goal=session.body,
        worktree=SessionMeta.of(session).worktree,
        edited_at=edit.created_at,
        symbols=[],
    )


def _with_change(conflict: Conflict, change: Change) -> Conflict:
    return replace(
        conflict,
        worktree=change.worktree.name,
        folder=change.worktree.folder,
        branch=change.worktree.branch,
        change=change.kind,
        other_path="" if change.their_path == conflict.path else change.their_path,
        symbols=change.symbols,
        overlaps=change.overlaps,
    )


def _home_of(name: str, own_name: str, others: list[Worktree]) -> Worktree | None:
    """The other worktree in which a session works. A session stores only its name, which two may share."""
    namesakes = [each for each in others if each.name == name != own_name]
    return namesakes[0] if len(namesakes) == 1 else None


def _was_written(project: Project, home: Worktree, path: str, session: Record) -> bool:
    """Whether a session made the edit that it logged, which was merged or undone if nothing differs."""
    workspace = project.workspace
    folder = workspace.root.relative_to(workspace.checkout.top) if workspace.checkout else ""
    try:
        return timestamp_of(os.lstat(home.top / folder / path).st_mtime) > session.created_at
    except OSError:
        return False
