"""What each of the other worktrees has changed in the whole project, for a brief."""

from collections.abc import Callable
from functools import cache

from palace.operations.conflicts.report import conflicts
from palace.project import Project
from palace.workspace.git.changes import changes_between
from palace.workspace.git.worktrees import merge_bases, other_worktrees
from palace.workspace.git_process import GitError
from palace_outputs.documents.sessions import Conflict, WorktreeChanges

MAX_COMPARED = 25
"""How many of the files that both sides changed are compared down to their symbols."""
MAX_LISTED = 50


def survey(
    project: Project, session_id: str | None, concerns: Callable[[str], bool] | None
) -> tuple[list[Conflict], list[WorktreeChanges]]:
    """Return the conflicts in files that this worktree has changed too, and each worktree's other files."""
    workspace = project.workspace
    if not (workspace.checkout and (others := other_worktrees(workspace.checkout)) and project.sees_code):
        return [], []
    folder = workspace.root.relative_to(workspace.checkout.top)

    @cache
    def own_names(base: str) -> dict[str, str]:
        """Map the old and new path of each file that changed here to its present one."""
        changes = changes_between(workspace.root, base, None, workspace.warn)
        return {name: each.path for each in changes for name in (each.old_path, each.path) if name}

    compared: dict[str, list[Conflict]] = {}
    listed = []
    try:
        bases = merge_bases(workspace.root, others)
    except GitError as error:
        workspace.warn(f"The other worktrees were not compared with this one. {error}")
        return [], []
    for other, base in bases.items():
        if not (other.top / folder).is_dir():
            continue
        try:
            theirs = changes_between(other.top / folder, base, None, workspace.warn)
            ours = own_names(base) if theirs else {}
        except GitError as error:
            workspace.warn(f"The worktree {other.name} was not compared with this one. {error}")
            continue
        files = []
        for change in theirs:
            shared = ours.get(change.old_path or change.path)
            if concerns and not concerns(shared or change.old_path or change.path):
                continue
            if shared and shared not in compared and len(compared) < MAX_COMPARED:
                compared[shared] = conflicts(project, shared, session_id)
            if shared not in compared:
                files.append(change.path)
        if files:
            listed.append(
                WorktreeChanges(
                    worktree=other.name,
                    folder=other.folder,
                    branch=other.branch,
                    files=files[:MAX_LISTED],
                    file_count=len(files),
                )
            )
    found = [conflict for each in compared.values() for conflict in each if conflict.change]
    return sorted(found, key=lambda each: not each.overlaps), listed
