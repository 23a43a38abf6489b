"""Running git, and finding the commit that a name stands for."""

from pathlib import Path

from palace.workspace.git_process import GitError, run_git, split_nul, start_git_names
from palace.workspace.workspace import Workspace

__all__ = ["GitError", "commit_of", "head_commit", "run_git", "split_nul", "start_git_names"]


def commit_of(folder: Path, revision: str) -> str | None:
    """The commit that a revision names, if any."""
    if not revision or revision.startswith(("-", "^")) or "\0" in revision:
        return None
    # `:/text` would take a suffix as part of the text to search for.
    spelling = revision if revision.startswith(":/") else f"{revision}^{{commit}}"
    # A missing reflog entry or upstream is fatal to git (128), even with --quiet.
    found = run_git(folder, "rev-parse", "--verify", "--quiet", spelling, tolerate=(1, 128))
    commit = found.decode(errors="replace").strip()
    return commit if commit.isalnum() else None


def head_commit(workspace: Workspace) -> str | None:
    """Return the checked-out commit, or None outside git, before the first commit, or if git fails."""
    try:
        return commit_of(workspace.root, "HEAD") if workspace.is_git else None
    except GitError:
        return None
