"""The commits of the root's repository and of the clones below it, as one log."""

import hashlib
import heapq
from pathlib import Path

from palace.index.history.log import COMMITS_READ, Commit, Log, head_stamp
from palace.workspace.discovery import Checkout

Repositories = dict[str, Checkout]
"""Each repository by the prefix of its paths, which is "" for the root's own."""


def stamp_of(repositories: Repositories) -> bytes:
    """Return a value that changes whenever any HEAD moves. This runs no git."""
    heads = [(prefix, head_stamp(checkout)) for prefix, checkout in repositories.items()]
    return hashlib.sha256(ascii(heads).encode()).digest()


class JointLog:
    """A commit's name is its repository's prefix and its hash, and its paths start from the root."""

    def __init__(self, root: Path, repositories: Repositories) -> None:
        self._logs = {prefix: Log(root / prefix, checkout) for prefix, checkout in repositories.items()}

    def recent(self) -> list[str]:
        """Return the newest commits, newest first. Each repository has an equal share, in its own order."""
        share = COMMITS_READ // len(self._logs)
        logs = (
            [(time, prefix + commit) for time, commit in log.recent(share)]
            for prefix, log in self._logs.items()
        )
        return [name for _, name in heapq.merge(*logs, key=lambda row: -row[0])]

    def read(self, names: list[str]) -> dict[str, Commit]:
        wanted: dict[str, list[str]] = {}
        for name in names:
            top, slash, commit = name.rpartition("/")
            wanted.setdefault(top + slash, []).append(commit)
        return {
            prefix + name: _from_root(commit, prefix)
            for prefix, hashes in wanted.items()
            for name, commit in self._logs[prefix].read(hashes).items()
        }

    def cancel(self) -> None:
        for log in self._logs.values():
            log.cancel()


def _from_root(commit: Commit, prefix: str) -> Commit:
    return Commit(
        commit.terms,
        [prefix + path for path in commit.added],
        [prefix + path for path in commit.changed],
        [(prefix + old, prefix + new) for old, new in commit.renamed],
    )
