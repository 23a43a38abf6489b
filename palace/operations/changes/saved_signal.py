"""Checks whether the range of the saved change signal still names the same commits."""

import msgspec

from palace.errors import PalaceError
from palace.workspace.files.safe_io import open_inside
from palace.workspace.git.ranges import resolve_range
from palace.workspace.workspace import Workspace

SIGNAL_PATH = ".palace/outputs/change-signal.json"


class _Saved(msgspec.Struct, rename="camel"):
    diff_range: str
    base_commit: str
    head_commit: str | None


def outdated_signal(workspace: Workspace) -> str | None:
    """The range of the saved signal, if it now resolves to other commits or to none."""
    try:
        with open_inside(workspace.root, SIGNAL_PATH) as file:
            saved = msgspec.json.decode(file.read(), type=_Saved)
    except (OSError, msgspec.DecodeError):
        return None
    try:
        now = resolve_range(workspace, saved.diff_range)
    except PalaceError:
        return saved.diff_range
    return None if (now.base, now.head) == (saved.base_commit, saved.head_commit) else saved.diff_range
