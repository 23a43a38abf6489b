"""Reading commits from git, and noticing without git that HEAD may have moved."""

import hashlib
import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from palace.workspace.discovery import Checkout
from palace.workspace.files.safe_io import open_inside
from palace.workspace.git.command import GitError, run_git
from palace.workspace.git_process import is_partial_clone
from palace_scanners.terms import terms_of

COMMITS_READ = 6000
MAX_SUBJECT, MAX_BODY = 200, 400
"""How many characters of a message are searchable."""
MAX_RENAME_CANDIDATES = 300
"""Comparing added with deleted files takes quadratic time, so git gives up beyond this many of each."""
MAX_RETRIES = 8
_MAX_SYMBOLIC_REFS = 5
# Such as "Signed-off-by: ..." and "Change-Id: ...", and the line that `git cherry-pick -x` adds.
_TRAILER = re.compile(r"^[ \t]*(?:[A-Za-z]+(?:-[A-Za-z]+)+: |Cc: |\(cherry picked from ).*", re.MULTILINE)


class Commit(msgspec.Struct, array_like=True, gc=False):
    """What one commit says and does. It never changes, whichever branch the commit is on."""

    terms: str
    """The message's distinct search terms, separated by spaces."""
    added: list[str]
    changed: list[str]
    """The files that were modified or deleted."""
    renamed: list[tuple[str, str]]


class Log:
    """Runs git for one update of the history, which another thread may cancel."""

    def __init__(self, root: Path, checkout: Checkout) -> None:
        self._root = root
        self._checkout = checkout
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = False

    def recent(self, most: int) -> list[tuple[int, str]]:
        """Return the times and hashes of the newest commits that are not merges, newest first."""
        found = self._git(
            "rev-list", "--timestamp", "--no-merges", f"-n{most}", "--ignore-missing", "HEAD", "--"
        )
        # The oldest commits of a shallow clone seem to add every file, because their parents are missing.
        cut = shallow_commits(self._checkout)
        rows = (line.split() for line in found.decode().splitlines())
        return [(int(time), commit) for time, commit in rows if commit not in cut]

    def read(self, hashes: list[str]) -> dict[str, Commit]:
        """Read these commits. Where a clone lacks the files to compare, only exact renames are found."""
        commits: dict[str, Commit] = {}
        pending = hashes
        for _ in range(MAX_RETRIES):
            if pending:
                # Git stops at the first commit that needs a missing file. The next attempt starts after it.
                commits.update(self._diff(pending, "-M", tolerate=(128,)))
                pending = [commit for commit in pending if commit not in commits][1:]
        if unread := [commit for commit in hashes if commit not in commits]:
            is_partial = is_partial_clone(self._root)
            commits.update(self._diff(unread, "-M100%", tolerate=(128,) if is_partial else ()))
            if is_partial:  # A commit whose folders were never fetched tells nothing about any file.
                commits = {commit: commits.get(commit, Commit("", [], [], [])) for commit in hashes}
        if commits.keys() != set(hashes):
            raise GitError(f"Git can't read every commit in {self._root}. Check it with `git fsck`.")
        return commits

    def cancel(self) -> None:
        self._cancelled = True
        if process := self._process:
            process.kill()

    def _diff(self, hashes: list[str], renames: str, tolerate: tuple[int, ...] = ()) -> dict[str, Commit]:
        output = self._git(
            *("diff-tree", "--stdin", "--always", "--root", "-r", "-z", "--name-status", "--relative"),
            *(renames, f"-l{MAX_RENAME_CANDIDATES}", "--encoding=UTF-8", "--format=%H%x00%B"),
            feed="".join(f"{commit}\n" for commit in hashes).encode(),
            tolerate=tolerate,
        )
        return dict(_parse(output))

    def _git(self, *arguments: str, feed: bytes | None = None, tolerate: tuple[int, ...] = ()) -> bytes:
        return run_git(self._root, *arguments, feed=feed, tolerate=tolerate, started=self._started)

    def _started(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        if self._cancelled:
            process.kill()


def _parse(output: bytes) -> Iterator[tuple[str, Commit]]:
    """Split git's output, in which a hash precedes a message, and a capital letter precedes paths."""
    fields = iter(output.decode(errors="replace").split("\0")[:-1])
    commit = Commit("", [], [], [])
    for field in fields:
        label, text = field.strip(), next(fields, "")
        if not label[:1].isupper():
            commit = Commit(" ".join(message_terms(text)), [], [], [])
            yield label, commit
        elif label[0] == "R":
            commit.renamed.append((text, next(fields, "")))
        else:
            (commit.added if label == "A" else commit.changed).append(text)


def message_terms(message: str) -> list[str]:
    subject, _, body = message.strip().partition("\n")
    body = _TRAILER.sub("", body).strip()
    return list(dict.fromkeys(terms_of(f"{subject[:MAX_SUBJECT]} {body[:MAX_BODY]}")))


def history_gap(root: Path) -> str | None:
    """Say what the history lacks in a partial clone, and how to get it."""
    if not is_partial_clone(root):
        return None
    filters = run_git(root, "config", "--get-regexp", r"^remote\..*\.partialclonefilter$", tolerate=(1,))
    if not filters:
        return None
    if b"tree:" in filters:
        gap = "old folders, so history leaves out the commits that need them"
    else:
        gap = "old contents, so history misses renames that also edited the file"
    return f"This partial clone lacks {gap}. For all of it, clone without `--filter`."


def shallow_commits(checkout: Checkout) -> set[str]:
    """Return the commits whose parents a shallow clone lacks."""
    return set(_content(checkout.common_dir, "shallow").decode(errors="replace").split())


def head_stamp(checkout: Checkout) -> bytes:
    """Return a value that changes whenever HEAD moves or a shallow clone is deepened. This runs no git."""
    common = checkout.common_dir
    seen: list[object] = [_status(common / "shallow")]
    target = _content(checkout.git_dir, "HEAD")
    for _ in range(_MAX_SYMBOLIC_REFS):
        seen.append(target)
        if target.startswith(b"ref:"):
            target = _content(common, os.fsdecode(target[4:].strip()))
    if not target:
        # The branch has no file of its own, so it is in one of git's tables of references.
        seen.append(_status(common / "packed-refs"))
        seen += [_content(folder, "reftable/tables.list") for folder in (common, checkout.git_dir)]
    return hashlib.sha256(repr(seen).encode()).digest()


def _content(folder: Path, name: str) -> bytes:
    with suppress(OSError, ValueError), open_inside(folder, name) as file:
        return file.read()
    return b""


def _status(file: Path) -> tuple[int, ...]:
    with suppress(OSError):
        status = file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return ()
