"""One name for a file across all the worktrees that share a memory."""

import os
from pathlib import Path

from palace.errors import PalaceError
from palace.workspace.discovery import checkout_at
from palace.workspace.files.paths import refuse_network_path, root_relative
from palace.workspace.workspace import Workspace


def shared_path(workspace: Workspace, spelling: str) -> str:
    """Return a path relative to the root. A path in another worktree gives the same file in this one."""
    try:
        spelling.encode()
    except UnicodeEncodeError as error:
        raise PalaceError(f"The path {spelling!r} is not valid Unicode. Send it as UTF-8.") from error
    refuse_network_path(workspace.root, spelling)
    if own := workspace.checkout:
        absolute = Path(os.path.normpath(workspace.root / spelling.replace("\\", "/")))
        checkouts = filter(None, map(checkout_at, (absolute, *absolute.parents)))
        nearest = next((found for found in checkouts if found.common_dir == own.common_dir), own)
        if nearest.git_dir != own.git_dir:
            return root_relative(nearest.top.resolve() / workspace.root.relative_to(own.top), str(absolute))
    return workspace.relative(spelling)


def shared_file(workspace: Workspace, spelling: str, *, sees_code: bool = True) -> str:
    """Like `shared_path`, but refuse a folder. The file need not exist yet.

    A caller who may not read the code is never told that a path is a folder.
    """
    path = shared_path(workspace, spelling)
    if not path.strip() or (sees_code and os.path.isdir(workspace.root / path)):
        raise PalaceError(f"{spelling!r} is a folder, not a file. Give the path of one file.")
    return path
