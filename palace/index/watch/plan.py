"""Choosing what to watch: each folder where a new file would be listed, and git's own files."""

import os
from collections.abc import Callable
from pathlib import Path

from palace.workspace.discovery import CONFIG_PATH, PALACE_FOLDER, Checkout, checkout_at
from palace.workspace.files.including import included_names
from palace.workspace.files.walking import walk
from palace.workspace.git.command import run_git, split_nul
from palace.workspace.listing import git_names
from palace.workspace.workspace import Workspace


class WatchPlan:
    """What to watch. Each folder is watched before it is read, so that nothing appears in it unseen."""

    def __init__(self, workspace: Workspace, watch: Callable[[str], None]) -> None:
        self._root = workspace.root
        self._watch = watch
        self.folders: set[str] = set()
        """The watched folders. Each is "" for the root, or ends with a slash."""
        self.rule_files: list[Path] = []
        """Files outside those folders that decide what git ignores. They are checked for every answer."""
        self.tracking_files: list[Path] = []
        """Git's files that decide what is tracked. They are checked for every answer too."""
        checkout = workspace.checkout
        self.is_walked = checkout is None or not self._git_lists_files(checkout)
        if checkout:
            self._add_git_files(checkout)
            above = (folder for folder in self._root.parents if folder.is_relative_to(checkout.top))
            self.rule_files += [folder / ".gitignore" for folder in above]
        names = []
        if checkout and not self.is_walked:
            self._add_tree("", checkout)
        else:
            names = walk(self._root, self._add)
        names += included_names(self._root, workspace.config.include, self._add_included)
        for prefix in {name for name in names if name.endswith("/")}:
            self._add_nested(prefix)

    def _git_lists_files(self, checkout: Checkout) -> bool:
        """A root that the enclosing repository ignores is listed as a plain folder."""
        return self._root == checkout.top or any(name != "./" for name in git_names(self._root))

    def _add(self, prefix: str) -> None:
        if prefix not in self.folders:
            self._watch(prefix)
            self.folders.add(prefix)

    def _add_included(self, prefix: str) -> None:
        """A glob may reach into a repository, whose guardrails then decide what is listed."""
        self._add(prefix)
        if prefix and os.path.lexists(self._root / prefix / ".git"):
            self.rule_files += [self._root / prefix / ".git" / "HEAD", self._root / prefix / CONFIG_PATH]

    def _add_tree(self, start: str, checkout: Checkout) -> None:
        ignored = _ignored(self._root / start, checkout)
        base, pending = os.path.join(self._root, ""), [start]
        while pending:
            prefix = pending.pop()
            self._add(prefix)
            names, has_git = _subfolders(base + prefix)
            if not (has_git and prefix != start and self._add_nested(prefix)):
                inside = (f"{prefix}{name}/" for name in names)
                pending += [folder for folder in inside if folder[len(start) :] not in ignored]

    def _add_nested(self, prefix: str) -> bool:
        """If the folder is a checkout, plan it by its own ignore rules and return True."""
        self.rule_files.append(self._root / prefix / ".git" / "HEAD")
        nested = checkout_at(self._root / prefix)
        if nested and not nested.is_linked_worktree:
            self.rule_files.append(self._root / prefix / CONFIG_PATH)
            self._add_git_files(nested)
            self._add_tree(prefix, nested)
        return nested is not None

    def _add_git_files(self, checkout: Checkout) -> None:
        self.tracking_files += [checkout.git_dir / "index", checkout.git_dir / "HEAD"]
        home = Path(os.path.expanduser("~"))
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config") / "git"
        named = run_git(checkout.top, "config", "-z", "--path", "--get", "core.excludesFile", tolerate=(1,))
        self.rule_files += [
            checkout.common_dir / "info" / "exclude",
            checkout.common_dir / "config",
            checkout.git_dir / "config.worktree",
            Path(os.environ.get("GIT_CONFIG_GLOBAL") or home / ".gitconfig"),
            settings / "config",
            checkout.top / split_nul(named)[0] if named.strip(b"\0") else settings / "ignore",
        ]


def _ignored(folder: Path, checkout: Checkout) -> set[str]:
    """Return the paths that an ignore pattern matches.

    `git ls-files` would also name a folder that merely holds only ignored files so far, which must be
    watched.
    """
    options = ("--ignored=matching", "--untracked-files=all", "--ignore-submodules=all", "--no-renames")
    entries = split_nul(run_git(folder, "status", "--porcelain", "-z", *options, "--", "."))
    lead = "!! " + "".join(f"{part}/" for part in folder.relative_to(checkout.top).parts)
    return {entry.removeprefix(lead) for entry in entries if entry.startswith(lead)}


def _subfolders(folder: str) -> tuple[list[str], bool]:
    """Return the subfolders that may hold listed files, and whether the folder has a `.git`."""
    try:
        with os.scandir(folder) as found:
            kinds = {entry.name: entry.is_dir(follow_symlinks=False) for entry in found}
    except OSError:
        return [], False
    names = [name for name, is_folder in kinds.items() if is_folder and name not in (".git", PALACE_FOLDER)]
    return names, ".git" in kinds
