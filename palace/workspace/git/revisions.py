"""What changed in a range, and what files and guardrails were at its ends."""

import re

from palace.workspace.config.guardrails import Guardrails
from palace.workspace.config.settings import curated_text, parse_config
from palace.workspace.discovery import CONFIG_PATH
from palace.workspace.files.paths import printable_name
from palace.workspace.files.safe_io import open_inside
from palace.workspace.git.changes import FileChange, changes_between
from palace.workspace.git.ranges import DiffRange, resolve_range
from palace.workspace.git.trees import committed_contents
from palace.workspace.workspace import Workspace

__all__ = ["DiffRange", "FileChange", "changed_files", "contents_at", "guardrails_at", "resolve_range"]


def changed_files(workspace: Workspace, range: DiffRange) -> list[FileChange]:
    """Return a range's changes, sorted by path. Guarded and excluded files are included, for checks."""
    changes = [
        FileChange(
            printable_name(found.path), found.status, found.old_path and printable_name(found.old_path)
        )
        for found in changes_between(workspace.root, range.base, range.head, workspace.warn)
    ]
    return sorted(changes, key=lambda change: change.path)


def contents_at(workspace: Workspace, commit: str | None, path: str) -> bytes | None:
    """A regular file's bytes in a commit, or in the working tree if `commit` is None."""
    if commit is None:
        try:
            with open_inside(workspace.root, path) as file:
                return file.read()
        except OSError:
            return None
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", commit):
        commit = resolve_range(workspace, commit).base
    return committed_contents(workspace.root, commit, path)


def guardrails_at(workspace: Workspace, commit: str | None) -> Guardrails:
    if commit is None:
        return workspace.guardrails
    data = contents_at(workspace, commit, CONFIG_PATH)
    if data is None:
        return Guardrails()
    origin = f"{CONFIG_PATH} in commit {commit[:12]}"
    # Nobody can fix a typo in an old commit, so its unknown keys aren't reported.
    return Guardrails.of(parse_config(curated_text(workspace.root, data, origin), origin, lambda _: None))
