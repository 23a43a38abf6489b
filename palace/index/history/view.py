"""What an answer sees of git history."""

import sqlite3
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from palace.index.history.tables import NUMBER
from palace.workspace.config.guardrails import Guardrails

USUAL_COMMITS = 200
USUAL_TIMES, USUAL_SHARE = 2, 0.2
"""A file usually changes with another if it is in this many, and this share, of the other's last commits."""

K = TypeVar("K", str, int)
V = TypeVar("V")


@dataclass
class Rows:
    """The rows of one history that were read so far, which answers share for as long as HEAD stays.

    Only rows that exist are kept, so this never outgrows the database.
    """

    generation: bytes = b""
    guardrails: Guardrails = field(default_factory=Guardrails)
    file_counts: bytes = b""
    terms: dict[str, Sequence[int]] = field(default_factory=dict)
    paths: dict[str, Sequence[int]] = field(default_factory=dict)
    commits: dict[int, Sequence[str]] = field(default_factory=dict)


class History:
    """The recent commits of HEAD that are neither merges nor very large, for the length of one answer.

    Commits are numbered from 0, the oldest, to `size - 1`. Paths are relative to the root and follow renames,
    and a deleted file keeps its last name. Do-not-touch paths are left out. Callers must not modify results.
    """

    def __init__(self, rows: Rows | None = None, connection: sqlite3.Connection | None = None) -> None:
        """With no arguments, the history is empty."""
        self._rows = rows or Rows()
        self._connection = connection
        self.size = len(self._rows.file_counts)
        self.is_damaged = False

    def age(self, commit: int) -> int:
        """Return how many commits are newer than this one."""
        return self.size - 1 - commit

    def file_count(self, commit: int) -> int:
        """Return how many files a commit changed. That is at least 1, and includes do-not-touch files."""
        return self._rows.file_counts[commit] or 1

    def commits_with(self, term: str) -> Sequence[int]:
        """Return the commits whose message holds a search term, oldest first."""
        return self._look_up("terms", term, self._rows.terms, self._numbers)

    def commits_of(self, path: str) -> Sequence[int]:
        """Return the commits that changed a file, oldest first."""
        if path not in self._rows.paths and self._rows.guardrails.hidden(path):
            return ()
        return self._look_up("paths", path, self._rows.paths, self._numbers)

    def files_of(self, commit: int) -> Sequence[str]:
        return self._look_up("commits", commit, self._rows.commits, self._paths)

    def changed_with(self, path: str) -> list[tuple[str, int]]:
        """Return the other files of a file's commits, each with the number of commits shared, most first."""
        return self._others(self.commits_of(path), {path})

    def usually_changed_with(self, paths: Collection[str]) -> list[str]:
        """Return the other files that are in a good share of these files' last commits, most often first."""
        commits = sorted({commit for path in paths for commit in self.commits_of(path)})[-USUAL_COMMITS:]
        least = max(USUAL_TIMES, USUAL_SHARE * len(commits))
        return [other for other, times in self._others(commits, paths) if times >= least]

    def _others(self, commits: Iterable[int], paths: Collection[str]) -> list[tuple[str, int]]:
        shared = Counter(other for commit in commits for other in self.files_of(commit) if other not in paths)
        return sorted(shared.items(), key=lambda pair: (-pair[1], pair[0]))

    def _look_up(
        self, table: str, key: K, cache: dict[K, Sequence[V]], decode: Callable[[bytes], Sequence[V]]
    ) -> Sequence[V]:
        if key not in cache and self._connection:
            try:
                select = f"SELECT CAST(data AS BLOB) FROM {table} WHERE key = ?"
                if row := self._connection.execute(select, (key,)).fetchone():
                    cache[key] = decode(row[0] or b"")
            except UnicodeEncodeError:
                pass  # No stored name has a lone surrogate.
            except sqlite3.ProgrammingError:
                raise  # The history was used after its answer ended.
            except (sqlite3.DatabaseError, ValueError):
                # The answer goes on without history, which is then built again.
                self.is_damaged, self._connection = True, None
        return cache.get(key, ())

    def _numbers(self, data: bytes) -> Sequence[int]:
        numbers = array(NUMBER, data)
        if max(numbers) >= self.size:
            raise ValueError("There is no such commit.")
        return numbers

    def _paths(self, data: bytes) -> Sequence[str]:
        return [path for path in data.decode().split("\0") if not self._rows.guardrails.hidden(path)]
