"""Scope arguments, checked without waiting for a scan."""

import difflib
import os
from typing import Literal

from palace.errors import PalaceError
from palace.index.floor_plan import ROOT_ROOM
from palace.memory.paths import shared_path
from palace.operations.arguments import suggestion
from palace.project import Project
from palace.workspace.listing import list_files

ScopeLevel = Literal["file", "room", "palace"]


def checked_scope(project: Project, scope: str | None, scope_path: str | None) -> tuple[str, str]:
    """Return a scope's level and its file or room, spelled as stored. A missing level is inferred from the
    path.
    """
    if not scope_path:
        return scope or "palace", ""
    if scope == "palace":
        raise PalaceError(f"The scope `palace` takes no path. For {scope_path}, use `file` or `room`.")
    if scope == "room" or (not scope and project.is_folder(shared_path(project.workspace, scope_path))):
        return "room", _room(project, scope_path)
    return "file", shared_path(project.workspace, scope_path)


def warn_if_missing(project: Project, path: str) -> None:
    """Warn if a file doesn't exist. It is not an error, since the file may be about to be created."""
    workspace = project.workspace
    if os.path.lexists(workspace.root / path):
        return
    files = list_files(workspace).stamps
    by_name: dict[str, list[str]] = {}
    for known in sorted({*files, *filter(None, (file.rpartition("/")[0] for file in files))}):
        by_name.setdefault(known.rpartition("/")[2], []).append(known)
    # Names first: whole paths in one folder all look alike.
    names = difflib.get_close_matches(path.rpartition("/")[2][:200], by_name, cutoff=0.75)
    near = difflib.get_close_matches(path[:200], [each for name in names for each in by_name[name]], cutoff=0)
    hint = f"Did you mean {' or '.join(near)}?" if near else "Check the path, unless it is yet to be created."
    workspace.warn(f"There is no file {path}. {hint}")


def _room(project: Project, spelling: str) -> str:
    plan, wanted = project.index.floor_plan(), spelling.strip("/").lower()
    names = list(dict.fromkeys([*plan.curated, *plan.detected.values(), ROOT_ROOM]))
    if found := [name for name in names if name.lower() == wanted]:
        return found[0]
    path = shared_path(project.workspace, spelling)
    if os.path.exists(project.workspace.root / path):
        return plan.room_of(path if (project.workspace.root / path).is_file() else f"{path}/_".lstrip("/"))
    if len(found := [name for name in names if name.lower().endswith(f"/{wanted}")]) == 1:
        return found[0]
    hint = suggestion(spelling, names) or f" The rooms are: {', '.join(names[:40])}."
    raise PalaceError(f"There is no room or folder called {spelling!r}.{hint}")
