"""Where each memory file lives."""

import hashlib
import os
import re
from pathlib import Path

from palace.memory.records import PROJECT
from palace.workspace.discovery import PALACE_FOLDER
from palace.workspace.files.safe_io import write_failure
from palace.workspace.git.command import run_git, split_nul
from palace.workspace.workspace import Workspace

FILE_NAME = "memory.db"


def project_file(workspace: Workspace) -> Path:
    """The project's memory file. It lies under git's directory, shared by worktrees and safe from `git
    clean`.
    """
    return (
        workspace.git_common_dir / "palace" / FILE_NAME if workspace.git_common_dir else plain_file(workspace)
    )


def plain_file(workspace: Workspace) -> Path:
    """Where the memory file lies in a folder that is not a git repository."""
    return workspace.root / PALACE_FOLDER / "memory" / FILE_NAME


def spare_file(workspace: Workspace) -> Path:
    """Where the copy of `plain_file` lies. Another folder that later takes the project's path has its own."""
    return home() / "spare" / _digest(f"{workspace.root} {workspace.inode}") / FILE_NAME


def spare_notes_folders(workspace: Workspace) -> list[Path]:
    """Where the copies of team notes lie: first where new ones go, then any from before `git init`."""
    outside_git = spare_file(workspace).with_name("notes")
    if not workspace.git_common_dir:
        return [outside_git]
    return [workspace.git_common_dir / "palace" / "notes" / _digest(project_space(workspace)), outside_git]


def is_tracked(file: Path) -> bool:
    """Whether git tracks a database, or its log. Asking from its own folder covers a submodule too."""

    return any(
        name.lower().startswith(file.name) for name in split_nul(run_git(file.parent, "ls-files", "-z"))
    )


def project_space(workspace: Workspace) -> str:
    """The key of the project's space. A project in a subfolder of a repository gets a space of its own."""
    top = workspace.checkout.top if workspace.checkout else workspace.root
    return PROJECT if top == workspace.root else f"{PROJECT}:{workspace.root.relative_to(top).as_posix()}"


def home() -> Path:
    """The user's data folder, which holds personal memory."""
    if chosen := os.environ.get("PALACE_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs

    return platformdirs.user_data_path("palace", appauthor=False)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise write_failure(folder, error) from error


def vector_folder(file: Path, key: str) -> Path:
    """Where vectors are kept: beside the memory file, but never in a working tree, which could
    plant its own.
    """
    if file.parent.parent.name == PALACE_FOLDER and file.parent != home():
        return home() / "vectors" / _digest(f"{file} {key}")
    return file.parent / "vectors" / _digest(key)


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]


def team_url() -> str:
    """The URL of the team's PostgreSQL, if any. Only the environment can set it, never a repository."""
    return os.environ.get("PALACE_MEMORY_URL", "").strip()


def team_address() -> str:
    """The URL without its user, password and options."""
    scheme, separator, rest = team_url().partition("://")
    # Options come off first, since a password among them may hold an @.
    address = re.split(r"\?\w+=", rest)[0].rpartition("@")[2].partition("?")[0]
    return f"{scheme}://{address}" if separator else ""
