"""Looking where git doesn't: for what the `include` setting names, and for clones that git ignores."""

import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from palace.workspace.discovery import PALACE_FOLDER, checkout_at
from palace.workspace.files.globs import Globs
from palace.workspace.files.walking import TOOL_FOLDERS, entries_of, is_environment

_CLONE_DEPTH = 2
"""How many levels below an ignored folder a clone is looked for, which is enough for `repos/owner/name`."""


def included_names(
    root: Path, patterns: tuple[str, ...], entering: Callable[[str], object] = str
) -> list[str]:
    """Root-relative names of the files that the globs match, whatever git ignores. No symlink is followed.

    A repository that a glob covers whole is named with a final slash, to be listed by its own ignore rules.
    `entering` is told of each folder before it is read.
    """
    names: list[str] = []
    pending = [("", Globs(patterns))] if patterns else []
    while pending:
        prefix, globs = pending.pop()
        entering(prefix)
        entries = entries_of(root / prefix)
        if prefix and ".git" in entries and (nested := checkout_at(root / prefix)):
            if nested.is_linked_worktree:
                continue
            if globs.match(f"{prefix}.git"):
                names.append(prefix)
            globs = Globs(p for p in globs.patterns if not Globs([p]).match(f"{prefix}.git"))
        for name, is_folder in entries.items():
            if name in (".git", PALACE_FOLDER):
                continue
            if not is_folder:
                if globs.match(prefix + name):
                    names.append(prefix + name)
            elif any(_leads_into(pattern, prefix + name) for pattern in globs.patterns):
                pending.append((f"{prefix}{name}/", globs))
    return sorted(names)


def _leads_into(pattern: str, folder: str) -> bool:
    """Say whether a glob may match in a folder. A tool's folder is entered only by a glob that names it."""
    pattern, name = pattern.strip().replace("\\", "/"), folder.rpartition("/")[2]
    if pattern.startswith("!") or (name in TOOL_FOLDERS and name not in re.split("[/{,}]", pattern)):
        return False
    if "/" not in pattern.rstrip("/"):
        return True
    for part, name in zip(
        (p for p in pattern.split("/") if p not in ("", ".")), folder.split("/"), strict=False
    ):
        if "**" in part or part.count("{") != part.count("}"):
            return True
        if not Globs([f"/{part}"]).match(name):
            return False
    return True


def clones_in(root: Path, folder: str, depth: int = _CLONE_DEPTH) -> Iterator[str]:
    """Yield the folder if it is a clone, or else the clones near its top. Those of tools don't count."""
    if not TOOL_FOLDERS.isdisjoint(folder.split("/")):
        return
    if os.path.lexists(f"{root}/{folder}/.git") and (checkout := checkout_at(root / folder)):
        if not checkout.is_linked_worktree:
            yield folder
    elif depth and not is_environment(entries := entries_of(root / folder)):
        for name in sorted(name for name, is_folder in entries.items() if is_folder):
            yield from clones_in(root, f"{folder}/{name}", depth - 1)
