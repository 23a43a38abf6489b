"""The names that a repository goes by: its remotes, and the folders of its worktrees."""

import os
import re
from contextlib import suppress
from pathlib import Path

from palace.workspace.git.command import GitError, run_git, split_nul
from palace.workspace.workspace import Workspace

_ADDRESS = re.compile(r"\w[\w+.-]*://(?:[^/]*@)?([^/:]*)(?::\d*)?(.*)|(?:[^/]*@)?([^/:]{2,}):(.*)", re.DOTALL)


def normalised(address: str) -> str:
    """Reduce a remote's address to `host/owner/name`, dropping the protocol, user, port and letter case."""
    if parts := _ADDRESS.fullmatch(address.strip()):
        address = f"{parts[1] or parts[3] or ''}/{(parts[2] or parts[4] or '').lstrip('/')}"
    return address.strip().replace("\\", "/").lower().rstrip("/").removesuffix(".git").rstrip("/")


def remotes(workspace: Workspace) -> list[str]:
    """Return the normalised addresses of the repository's remotes, with `origin` first."""
    entries = []
    with suppress(GitError):
        arguments = ("--local", "-z", "--get-regexp", r"^remote\..*\.url$")
        entries = split_nul(run_git(workspace.root, "config", *arguments)) if workspace.is_git else []
    entries.sort(key=lambda entry: not entry.startswith("remote.origin.url\n"))
    return [normalised(entry.partition("\n")[2]) for entry in entries]


def repository_name(workspace: Workspace) -> str:
    """The folder name of the main worktree, which is the same in all the others."""
    if not (checkout := workspace.checkout):
        return workspace.root.name
    common = checkout.common_dir
    return common.parent.name if common.name == ".git" else common.stem


def worktree_names(workspace: Workspace) -> list[str]:
    if not (checkout := workspace.checkout):
        return [workspace.root.name]
    common = checkout.common_dir
    names = [checkout.top.name, repository_name(workspace)]
    for pointer in common.glob("worktrees/*/gitdir"):
        with suppress(OSError):
            names.append(Path(os.fsdecode(pointer.read_bytes()).strip()).parent.name)
    return names
