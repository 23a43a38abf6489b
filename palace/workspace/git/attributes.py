"""The `linguist-*` attributes, which mark files as generated, vendored or documentation."""

import os
from collections.abc import Iterable
from contextlib import suppress

from palace.workspace.files.safe_io import open_inside
from palace.workspace.git.command import GitError, run_git, split_nul
from palace.workspace.workspace import Workspace

FILE_NAME = ".gitattributes"
_MAX_BYTES = 2 * 1024 * 1024
_ROLES = {
    "linguist-generated": "generated",
    "linguist-vendored": "vendored",
    "linguist-documentation": "docs",
}


def attribute_rules(workspace: Workspace, files: Iterable[str]) -> list[tuple[str, bytes]]:
    """Read these attribute files, and those that cover the whole root. Git is not run.

    Return each one's name and content, or nothing if none of them mentions a `linguist-*` attribute.
    """
    if not (checkout := workspace.checkout):
        return []
    root = workspace.root
    above = (folder for folder in root.parents if folder.is_relative_to(checkout.top))
    places = [(root, path) for path in sorted({FILE_NAME, *files})]
    places += [*((folder, FILE_NAME) for folder in above), (checkout.common_dir, "info/attributes")]
    rules = []
    for folder, path in places:
        with suppress(OSError), open_inside(folder, path) as file:
            rules.append((os.path.relpath(folder / path, root), file.read(_MAX_BYTES)))
    for name, content in rules:
        is_unreadable = b"\0" in content or (b"\r" in content.strip() and b"\n" not in content)
        if is_unreadable and b"linguist-" in content.replace(b"\0", b""):
            workspace.warn(f"Git can't read the attributes in {name}. Save it as UTF-8, with LF line ends.")
    return rules if any(b"linguist-" in content for _, content in rules) else []


def marked_roles(workspace: Workspace, paths: list[str]) -> dict[str, dict[str, bool]]:
    """Ask git which roles each file is marked as having or not having. The strongest role comes first."""
    names = b"".join(os.fsencode(path) + b"\0" for path in paths)
    try:
        fields = split_nul(run_git(workspace.root, "check-attr", "-z", "--stdin", *_ROLES, feed=names))
    except GitError as error:
        workspace.warn(f"Files were given their roles without {FILE_NAME}. {error}")
        return {}
    marks: dict[str, dict[str, bool]] = {}
    for path, attribute, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        if value != "unspecified":
            marks.setdefault(path, {})[_ROLES[attribute]] = value.lower() not in ("unset", "false")
    return marks
