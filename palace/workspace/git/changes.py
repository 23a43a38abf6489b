"""Which files differ between two commits, or between one and the working tree."""

import hashlib
import os
import stat
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from palace.workspace.files.safe_io import lstat_inside, open_inside
from palace.workspace.git.command import commit_of, run_git, split_nul
from palace.workspace.git.trees import SUBMODULE_MODE, is_checked_out, tree_of
from palace.workspace.git_process import MissingObjectError

Status = Literal["added", "modified", "deleted", "renamed"]

_STATUSES: dict[str, Status] = {"A": "added", "D": "deleted", "R": "renamed"}
# Plumbing, because `git diff` rewrites the index and obeys many settings. Submodules are entered here.
_DIFF_OPTIONS = ("--raw", "-z", "-r", "--no-abbrev", "--relative", "--ignore-submodules=dirty")
# Keeps a command line within Windows's limit.
_PATHS_PER_CALL = 100
_LFS_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize {}\n"


@dataclass(frozen=True)
class FileChange:
    path: str
    status: Status
    old_path: str | None = None


def changes_between(
    folder: Path, base: str, head: str | None, warn: Callable[[str], None]
) -> list[FileChange]:
    command, *ends = ("diff-tree", base, head) if head else ("diff-index", base)
    try:
        output = run_git(folder, command, *_DIFF_OPTIONS, "-M", *ends, "--")
    except MissingObjectError:
        output = run_git(folder, command, *_DIFF_OPTIONS, "-M100%", *ends, "--")
        warn(
            "This partial clone lacks old contents, so a renamed and edited file shows as deleted and added."
        )
    fields = iter(split_nul(output))
    changes: dict[str, FileChange] = {}
    maybe_only_touched = []
    for header in fields:
        old_mode, new_mode, _, _, letter = header[1:].split()
        old_path = next(fields) if letter.startswith("R") else None
        path = next(fields)
        changes[path] = FileChange(path, _STATUSES.get(letter[0], "modified"), old_path)
        if letter == "M" and old_mode == new_mode != SUBMODULE_MODE:
            maybe_only_touched.append(path)
    if head is None:
        _settle_working_tree(folder, base, changes, maybe_only_touched)
    _enter_submodules(folder, base, head, changes, warn)
    return list(changes.values())


def _settle_working_tree(folder: Path, base: str, changes: dict[str, FileChange], touched: list[str]) -> None:
    """Add untracked files, and compare contents where git only compared timestamps."""
    listed = split_nul(run_git(folder, "ls-files", "-oz", "--exclude-standard"))
    untracked = [path for path in listed if not path.endswith("/")]
    deleted = [path for path, change in changes.items() if change.status == "deleted"]
    # A file that was only unstaged, with `git rm --cached`, is both deleted and untracked.
    unstaged = set(deleted).intersection(untracked)
    algorithm = "sha256" if len(base) == 64 else "sha1"
    ids = _working_ids(folder, touched + (untracked if deleted else []), algorithm)
    tree = tree_of(folder, base)
    for path in (*touched, *unstaged):
        changes[path] = FileChange(path, "modified")
        if ids.get(path) == tree[path][1] or _lfs_id(folder, path, algorithm) == tree[path][1]:
            del changes[path]
    vanished: dict[str, list[str]] = {}
    for path in deleted:
        if path not in unstaged:
            vanished.setdefault(tree[path][1], []).append(path)
    for path in untracked:
        if path in unstaged:
            continue
        if vanished and (
            sources := vanished.get(ids.get(path, "")) or vanished.get(_lfs_id(folder, path, algorithm))
        ):
            namesakes = [old for old in sources if os.path.basename(old) == os.path.basename(path)]
            old_path = (namesakes or sources)[0]
            sources.remove(old_path)
            del changes[old_path]
            changes[path] = FileChange(path, "renamed", old_path)
        else:
            changes[path] = FileChange(path, "added")


def _working_ids(folder: Path, paths: list[str], algorithm: str) -> dict[str, str]:
    """The object ids that these files would get, with line ends converted as git would."""
    ids, files = {}, []
    for path in paths:
        try:
            mode = lstat_inside(folder, path).st_mode
            if stat.S_ISLNK(mode):  # `git hash-object` would follow it.
                ids[path] = _blob_id(os.fsencode(os.readlink(folder / path)), algorithm)
            elif stat.S_ISREG(mode) and os.access(folder / path, os.R_OK):
                files.append(path)
        except OSError:
            continue
    for start in range(0, len(files), _PATHS_PER_CALL):
        batch = files[start : start + _PATHS_PER_CALL]
        ids.update(zip(batch, run_git(folder, "hash-object", "--", *batch).decode().split(), strict=True))
    return ids


def _lfs_id(folder: Path, path: str, algorithm: str) -> str:
    """The id of the pointer that Git LFS would commit for this file, found without running LFS."""
    with suppress(OSError), open_inside(folder, path) as file:
        digest = hashlib.sha256()
        while block := file.read(1 << 20):
            digest.update(block)
        return _blob_id(_LFS_POINTER.format(digest.hexdigest(), file.tell()).encode(), algorithm)
    return ""


def _blob_id(data: bytes, algorithm: str) -> str:
    return hashlib.new(algorithm, b"blob %d\0%s" % (len(data), data)).hexdigest()


def _enter_submodules(
    folder: Path, base: str, head: str | None, changes: dict[str, FileChange], warn: Callable[[str], None]
) -> None:
    """Replace a submodule by the files that changed in it, where its history is at hand."""
    for path, (mode, pinned) in tree_of(folder, base).items():
        if mode != SUBMODULE_MODE or (head and path not in changes) or not is_checked_out(folder / path):
            continue
        inner_head = tree_of(folder, head).get(path, ("", ""))[1] if head else None
        if all(commit_of(folder / path, end) for end in (pinned, inner_head) if end is not None):
            changes.pop(path, None)
            for inner in changes_between(folder / path, pinned, inner_head, warn):
                old_path = inner.old_path and f"{path}/{inner.old_path}"
                change = replace(inner, path=f"{path}/{inner.path}", old_path=old_path)
                changes[change.path] = change
