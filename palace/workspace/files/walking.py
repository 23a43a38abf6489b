"""Listing files where git can't: outside a repository, or without git installed."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from palace.workspace.discovery import PALACE_FOLDER, checkout_at
from palace.workspace.files.decoding import decode
from palace.workspace.files.globs import gitignore_regex
from palace.workspace.files.safe_io import is_link, open_inside

TOOL_FOLDERS = {
    *(".git", ".hg", ".svn", ".jj", PALACE_FOLDER),
    *("node_modules", "bower_components", ".yarn", ".pnpm-store", ".next", ".nuxt", ".svelte-kit", ".turbo"),
    *(".venv", "site-packages", "__pycache__", ".tox", ".nox", ".eggs", ".hypothesis"),
    *(".mypy_cache", ".pytest_cache", ".ruff_cache", ".cache", ".gradle", ".terraform", ".dart_tool", "Pods"),
}
# These names are also used for source, so they count only beside the manifest of a tool that fills them.
_OUTPUT_FOLDERS = {
    "vendor": {"go.mod", "composer.json", "Gemfile", "Cargo.toml"},
    "target": {"Cargo.toml", "pom.xml", "build.sbt"},
    "dist": {"package.json", "pyproject.toml", "setup.py"},
    "build": {"package.json", "pyproject.toml", "setup.py", "build.gradle", "build.gradle.kts"},
}
_ENVIRONMENT_MARKERS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}
_MAX_IGNORE_BYTES = 1024 * 1024


class _Rule(NamedTuple):
    """One line of a `.gitignore`, with the folder that the line is relative to."""

    folder: str
    regex: re.Pattern[str]
    is_negated: bool
    folders_only: bool


# The first rule that matches decides, so inner files and later lines come first.
_Rules = tuple[_Rule, ...]


def walk(root: Path, entering: Callable[[str], object] = str) -> list[str]:
    """Root-relative names of everything but folders. Symlinks are named and never followed.

    A nested repository is not entered. It is named with a final slash, as git names it.
    `entering` is told of each folder before it is read.
    """
    checkout = checkout_at(root)
    names: list[str] = []
    pending = [("", _rules_in(checkout.common_dir, "info/exclude", "") if checkout else ())]
    while pending:
        prefix, rules = pending.pop()
        entering(prefix)
        entries = entries_of(root / prefix)
        if prefix and ".git" in entries and checkout_at(root / prefix):
            names.append(prefix)
            continue
        if prefix and is_environment(entries):
            continue
        if ".gitignore" in entries:
            rules = _rules_in(root, f"{prefix}.gitignore", prefix) + rules
        for name, is_folder in entries.items():
            path = prefix + name
            if not is_folder:
                if not _is_ignored(path, rules, is_folder=False):
                    names.append(path)
            elif not _holds_dependencies(name, entries) and not _is_ignored(path, rules, is_folder=True):
                pending.append((f"{path}/", rules))
    return sorted(names)


def entries_of(folder: Path) -> dict[str, bool]:
    try:
        with os.scandir(folder) as found:
            return {
                each.name: each.is_dir(follow_symlinks=False) and not (os.name == "nt" and is_link(each.path))
                for each in found
            }
    except OSError:
        return {}


def _holds_dependencies(name: str, siblings: dict[str, bool]) -> bool:
    return name in TOOL_FOLDERS or any(manifest in siblings for manifest in _OUTPUT_FOLDERS.get(name, ()))


def is_environment(entries: dict[str, bool]) -> bool:
    """Say whether a folder with these entries is a virtual environment or a cache."""
    return not _ENVIRONMENT_MARKERS.isdisjoint(entries)


def _rules_in(root: Path, path: str, prefix: str) -> _Rules:
    try:
        with open_inside(root, path) as file:
            lines = (decode(file.read(_MAX_IGNORE_BYTES), root) or "").split("\n")
    except OSError:
        return ()
    rules = []
    for line in reversed(lines):
        # Spaces at the end of a line count only if a backslash escapes them.
        pattern = line.rstrip(" ") + (" " if line.rstrip(" ").endswith("\\") and line.endswith(" ") else "")
        if pattern.strip("!/") and not pattern.startswith("#"):
            with suppress(re.error):  # git passes over a malformed pattern
                regex = gitignore_regex(pattern.removeprefix("!"))
                rules.append(_Rule(prefix, regex, pattern.startswith("!"), pattern.endswith("/")))
    return tuple(rules)


def _is_ignored(path: str, rules: _Rules, *, is_folder: bool) -> bool:
    for rule in rules:
        if (is_folder or not rule.folders_only) and rule.regex.match(path[len(rule.folder) :]):
            return not rule.is_negated
    return False
