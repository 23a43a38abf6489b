"""The clones below a root that keep their own history and memory."""

import os

from palace.workspace.discovery import Checkout, checkout_at
from palace.workspace.files.globs import Globs
from palace.workspace.files.including import clones_in
from palace.workspace.files.walking import entries_of
from palace.workspace.git.command import GitError, run_git, split_nul
from palace.workspace.workspace import Workspace


def clones_of(workspace: Workspace) -> dict[str, Checkout]:
    """Return the indexed clones, by the prefix of their paths, such as "repos/lib/".

    Answers ask for this, so it looks only two levels down, and runs git only if it finds a clone. A submodule
    is a part of the root's project, and doesn't count.
    """
    root, config = workspace.root, workspace.config
    folders = (name for name, is_folder in entries_of(root).items() if is_folder and name != ".git")
    tops = [top for folder in sorted(folders) for top in clones_in(root, folder, depth=1)]
    if not (tops := [top for top in tops if top.isprintable() and os.path.isdir(root / top / ".git")]):
        return {}
    excluded, included, ignored = Globs(config.exclude), Globs(config.include), _ignored(workspace, tops)
    return {
        f"{top}/": checkout
        for top in tops
        if not (excluded.match(f"{top}/.git") or workspace.guardrails.hidden(f"{top}/.git"))
        and (top not in ignored or included.match(f"{top}/.git"))
        and (checkout := checkout_at(root / top))
    }


def _ignored(workspace: Workspace, folders: list[str]) -> list[str]:
    if not workspace.checkout or workspace.checkout.top != workspace.root:
        return []
    try:
        names = split_nul(run_git(workspace.root, "ls-files", "-coz", "--exclude-standard", "--", *folders))
    except GitError:  # the listing then walks every folder
        return []
    return [folder for folder in folders if not any(f"{name}/".startswith(f"{folder}/") for name in names)]


class CloneWorkspace(Workspace):
    """A clone, opened from the root that holds it. Its warnings are given to that root."""

    def __init__(self, outer: Workspace, prefix: str, checkout: Checkout) -> None:
        super().__init__(checkout.top, checkout)
        self._outer, self._prefix = outer, prefix

    def warn(self, message: str) -> None:
        self._outer.warn(f"In {self._prefix} {message}")
