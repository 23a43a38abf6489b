"""A file as it is here, as it is in another worktree, and as it was when the two parted.

Paths here are from the top of a worktree. The usual case takes two runs of git for all the worktrees
together, and none if their copies equal this one.
"""

import hashlib
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from palace.operations.conflicts.hunks import Lines
from palace.workspace.files.decoding import detect_encoding
from palace.workspace.files.reading import SkipReason, source_of
from palace.workspace.git.worktrees import MAX_COPY_BYTES, Worktree, committed_files, merge_bases, read_copy
from palace.workspace.git_process import run_git, split_nul

_MAX_COMMITS = 50
_MAX_RENAME_CANDIDATES = 100
_RENAME_SIMILARITY = 0.5


class Versions(NamedTuple):
    """Each version is None where there is no such file."""

    worktree: Worktree
    commit: str
    """The last commit that the two worktrees have in common."""
    their_path: str
    base: bytes | None
    ours: bytes | None
    theirs: bytes | None
    is_renamed: bool = False
    """Whether the other worktree gave the file a new name."""


def changed_elsewhere(top: Path, path: str, others: list[Worktree]) -> list[Versions]:
    """The file's versions for each worktree that has changed it into something other than what is here."""
    ours = read_copy(top, path)
    copies = {other: theirs for other in others if (theirs := read_copy(other.top, path)) != ours}
    bases = merge_bases(top, list(copies))
    originals = committed_files(top, [(commit, path) for commit in bases.values()])
    former_self = cache(partial(_former_self, top, path, ours))
    found = []
    for (other, commit), base in zip(bases.items(), originals, strict=True):
        old_path, their_path, theirs = path, path, copies[other]
        if base is None and ours is not None:
            old_path, base = former_self(commit)
        if base is not None and theirs is None:
            their_path, theirs = _later_self(other.top, old_path, base, commit)
        is_renamed = their_path not in (path, old_path)
        if is_renamed or not (_is_same(base, theirs) or _is_same(ours, theirs)):
            found.append(Versions(other, commit, their_path, base, ours, theirs, is_renamed))
    return found


def earlier_versions(top: Path, path: str, since: str) -> list[bytes]:
    """The file in this worktree's latest commits to it."""
    commits = run_git(top, "rev-list", f"--max-count={_MAX_COMMITS}", f"{since}..HEAD", "--", path).split()
    return list(filter(None, committed_files(top, [(commit.decode(), path) for commit in commits])))


def lines_of(path: str, data: bytes | None) -> Lines | None:
    """Return None for a file that is not read as text, such as a picture or a secret."""
    source = source_of(path, data or b"", _encoding_of)
    return None if isinstance(source, SkipReason) else source.text.replace("\r\n", "\n").split("\n")


def _encoding_of(data: bytes) -> str | None:
    """Detecting an encoding takes longer than the whole comparison, so it is kept for what is not UTF-8."""
    is_utf8 = b"\0" not in data and data.decode(errors="ignore").encode() == data
    return "utf-8-sig" if is_utf8 else detect_encoding(data)


def _is_same(stored: bytes | None, copy: bytes | None) -> bool:
    """Compare two versions, apart from what git changes on checkout: line ends and Git LFS pointers."""
    if stored is None or copy is None:
        return stored is copy
    if stored.startswith(b"version https://git-lfs") and hashlib.sha256(copy).hexdigest().encode() in stored:
        return True
    return stored[:MAX_COPY_BYTES].replace(b"\r\n", b"\n") == copy.replace(b"\r\n", b"\n")


def _former_self(top: Path, path: str, ours: bytes | None, commit: str) -> tuple[str, bytes | None]:
    """The name and contents that a file had in a commit which lacks its present name."""
    moves = _moves(top, commit)
    if renamed := [old for old, new in moves.items() if new == path]:
        return renamed[0], committed_files(top, [(commit, renamed[0])])[0]
    deleted = _likeliest(path, [old for old, new in moves.items() if not new])
    contents = committed_files(top, [(commit, old) for old in deleted])
    return _most_alike(ours, dict(zip(deleted, contents, strict=True))) or (path, None)


def _later_self(top: Path, path: str, base: bytes, commit: str) -> tuple[str, bytes | None]:
    """The name and contents that a commit's file has in a worktree now."""
    if (kept := read_copy(top, path)) is not None:
        return path, kept
    moves = _moves(top, commit)
    if path not in moves:  # a sparse checkout keeps it off the disk
        return path, committed_files(top, [("HEAD", path)])[0]
    if moves[path]:
        return moves[path], read_copy(top, moves[path])
    # Git pairs a file with its new name only once that is staged.
    untracked = _likeliest(path, split_nul(run_git(top, "ls-files", "-oz", "--exclude-standard")))
    return _most_alike(base, {new: read_copy(top, new) for new in untracked}) or (path, None)


def _moves(top: Path, commit: str) -> dict[str, str]:
    """Map each of a commit's files that has left its place to its new path, or to "" if git knows of none."""
    options = ("-M", "--diff-filter=RD", "--name-status", "-z", "--ignore-submodules")
    fields = iter(split_nul(run_git(top, "diff-index", *options, commit, "--")))
    return {next(fields): next(fields) if status.startswith("R") else "" for status in fields}


def _likeliest(path: str, candidates: list[str]) -> list[str]:
    """The candidates for a file's other name: those of its type, with its namesakes first."""
    file = Path(path)
    same_type = (each for each in candidates if each.endswith(file.suffix))
    return sorted(same_type, key=lambda each: Path(each).name != file.name)[:_MAX_RENAME_CANDIDATES]


def _most_alike(data: bytes | None, candidates: dict[str, bytes | None]) -> tuple[str, bytes | None] | None:
    lines = set((data or b"").splitlines()) - {b""}

    def similarity(path: str) -> float:
        other = set((candidates[path] or b"").splitlines()) - {b""}
        return len(lines & other) / max(len(lines), len(other), 1)

    best = max(candidates, key=similarity, default=None)
    return (best, candidates[best]) if best and similarity(best) >= _RENAME_SIMILARITY else None
