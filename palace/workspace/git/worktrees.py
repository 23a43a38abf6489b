"""A repository's other worktrees, and the commits at which they parted from this one."""

import os
from pathlib import Path
from typing import NamedTuple

from palace.workspace.discovery import Checkout, checkout_at, enclosing_checkout, read_pointer
from palace.workspace.files.safe_io import open_inside
from palace.workspace.git_process import run_git

MAX_COPY_BYTES = 32_000_000


class Worktree(NamedTuple):
    top: Path
    head: str
    """The name by which git knows this worktree's HEAD in every other worktree."""
    branch: str
    """Empty if HEAD is detached."""

    @property
    def name(self) -> str:
        return os.fsencode(self.top.name).decode(errors="replace")

    @property
    def folder(self) -> str:
        return os.fsencode(self.top).decode(errors="replace")


def other_worktrees(checkout: Checkout | None) -> list[Worktree]:
    """List the other worktrees whose folders are in place. This runs no git."""
    if checkout is None:
        return []
    common = checkout.common_dir
    listed = [(common.parent, common, "main-worktree/HEAD")]
    for pointer in sorted(common.glob("worktrees/*/gitdir")):
        git_dir = pointer.parent
        listed.append(((git_dir / read_pointer(pointer)).parent, git_dir, f"worktrees/{git_dir.name}/HEAD"))
    return [
        Worktree(top.resolve(), head, _branch(git_dir))
        for top, git_dir, head in listed
        # A folder counts only if it points back, since it may have been removed or used for something else.
        if git_dir != checkout.git_dir and (found := checkout_at(top)) and found.git_dir == git_dir
    ]


def read_copy(top: Path, path: str) -> bytes | None:
    try:
        with open_inside(top, path) as file:
            return file.read(MAX_COPY_BYTES)
    except OSError:
        return None


def differs_elsewhere(file: Path) -> bool:
    """Whether any other worktree's copy of a file differs from this one. This runs no git."""
    if not (checkout := enclosing_checkout(file.parent)) or not (others := other_worktrees(checkout)):
        return False
    path = file.relative_to(checkout.top).as_posix()
    ours = read_copy(checkout.top, path)
    return any(read_copy(other.top, path) != ours for other in others)


def merge_bases(folder: Path, others: list[Worktree]) -> dict[Worktree, str]:
    """Find each worktree's last commit in common with this one, usually in one run of git.

    A worktree with no commit, or none in common, is left out.
    """
    bases: dict[Worktree, str] = {}
    while others:
        ranges = (f"HEAD...{other.head}" for other in others)
        ends = 0
        # Git prints both ends of each range and then its bases, and stops at a range that it can't resolve.
        for line in run_git(folder, "rev-parse", "--revs-only", *ranges, tolerate=(128,)).decode().split():
            if line.startswith("^"):
                bases.setdefault(others[ends // 2 - 1], line[1:])
            else:
                ends += 1
        others = others[ends // 2 + 1 :]
    return bases


def committed_files(folder: Path, wanted: list[tuple[str, str]]) -> list[bytes | None]:
    """Read each (commit, path) in one run of git. A file that the commit lacks is None."""
    names = [os.fsencode(f"{commit}:{path}") for commit, path in wanted]
    asked = [name for name in dict.fromkeys(names) if b"\n" not in name]
    output = run_git(folder, "cat-file", "--batch", feed=b"\n".join([*asked, b""])) if asked else b""
    found, position = {}, 0
    for name in asked:
        start = output.index(b"\n", position) + 1
        *_, kind, size = output[position:start].split()
        position = start + int(size) + 1 if size.isdigit() else start
        if size.isdigit() and kind == b"blob":
            found[name] = output[start : position - 1]
    return [found.get(name) for name in names]


def _branch(git_dir: Path) -> str:
    head = os.fsencode(read_pointer(git_dir / "HEAD")).decode(errors="replace")
    # A repository that keeps its branches in a reftable has `.invalid` in this file.
    return head.partition("ref: refs/heads/")[2].removesuffix(".invalid")
