"""The versions of a file, read from git on demand and remembered in the history's database.

A version is a file at a commit. It links to the versions before it, with the hunks in between. None of that
can change, so it is stored by commit and stays good through a rebase or a switch of branch.
"""

import hashlib
import re
import sqlite3
import subprocess
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Annotated, TypeVar

import msgspec

from palace.errors import PalaceError
from palace.index import database
from palace.index.history import tables
from palace.index.history.hunks import Hunk, Span, compare, parse_hunks, removed_copy
from palace.index.history.log import head_stamp, shallow_commits
from palace.index.history.messages import Message, message_of
from palace.workspace.discovery import Checkout
from palace.workspace.files.decoding import decode_as
from palace.workspace.git.command import GitError, run_git, split_nul
from palace.workspace.git_process import is_partial_clone
from palace.workspace.sqlite_locks import SharedConnection
from palace.workspace.waiting import Patience, waiting
from palace.workspace.workspace import Workspace

COMMITS_IN_STEP = 200
FIRST_COMMITS = 12
"""An urgent reader starts with this many, which spares git a walk through the whole history."""
MAX_RENAME_CANDIDATES = 1000
MAX_MOVE_CANDIDATES = 30
"""Moved code is looked for in at most this many of the files that lost lines."""
MAX_ROWS = 200_000

T = TypeVar("T")
# A repository can commit the database, and a commit's name is passed to git.
Hash = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{40,64}\Z")]
_PATCH = ("-p", "-U0", "--text", "--no-indent-heuristic", "--relative")
_FAILURES = (PalaceError, OSError, sqlite3.Error, msgspec.DecodeError)


class Link(msgspec.Struct, array_like=True):
    """Leads to an earlier version. `is_new` means that the commit has no file at this path."""

    commit: Hash
    path: str
    hunks: list[Hunk] | None = []
    """None if a partial clone lacks the contents."""
    is_new: bool = False


class Version(msgspec.Struct, array_like=True):
    links: list[Link]
    """One for each parent."""
    message: Message | None = None
    """None if the commit left the file as it was."""
    time: int = 0


class Move(msgspec.Struct, array_like=True):
    path: str
    span: Span


class CutError(Exception):
    """The clone lacks what comes before."""


class Versions:
    """Reads versions for one question. Another thread may cancel it."""

    def __init__(
        self, workspace: Workspace, checkout: Checkout, wanted_format: str, *, is_urgent: bool
    ) -> None:
        self._checkout, self._format = checkout, wanted_format
        self._folder = checkout.top if workspace.root in checkout.top.parents else workspace.root
        """Where git runs, and what paths start from: the root, or the top of a nested repository."""
        self.shallow = shallow_commits(checkout)
        # Deepening a clone gives its commits other ancestors.
        self._prefix = hashlib.sha256(" ".join(sorted(self.shallow)).encode()).hexdigest()[:8]
        if self._folder != workspace.root:
            self._prefix += ascii(self._folder.relative_to(workspace.root).as_posix())
        self._workspace = workspace
        self._connection: SharedConnection | None = None
        self._rows: dict[str, bytes] = {}
        self._unsaved: dict[str, bytes] = {}
        self._process: subprocess.Popen[bytes] | None = None
        self._is_cancelled = False
        self._is_current = False
        self._step = FIRST_COMMITS if is_urgent else COMMITS_IN_STEP
        with suppress(*_FAILURES):
            workspace.refuse_links_to(workspace.index_dir)
            self._connection = database.connect(workspace.index_dir, tables.FILE_NAME)
            self._is_current = database.is_current(self._connection, wanted_format)

    def cancel(self) -> None:
        self._is_cancelled = True
        if process := self._process:
            process.kill()

    def close(self) -> None:
        """Save what was read. If that fails, it is only read again the next time."""
        if not (connection := self._connection):
            return
        with suppress(*_FAILURES), waiting(Patience(seconds=1)):
            if self._unsaved:
                tables.prepare(connection, self._workspace, self._format, full=False)
                with database.writing(connection):
                    if (connection.execute("SELECT max(rowid) FROM versions").fetchone()[0] or 0) > MAX_ROWS:
                        connection.execute("DELETE FROM versions")
                    connection.executemany("REPLACE INTO versions VALUES (?, ?)", self._unsaved.items())
        connection.close()

    def committed(self, path: str, text: str, encoding: str) -> Link | None:
        """Link a file's text in the working tree to HEAD. Return None if it was never committed."""
        state = hashlib.sha256(head_stamp(self._checkout) + text.encode(errors="replace")).digest()
        if (known := self._get(f"head {path}", tuple[bytes, Link])) and known[0] == state:
            return known[1]
        head = self._git("rev-parse", "--verify", "--quiet", "HEAD", tolerate=(1,)).decode().strip()
        if not head:
            return None
        lines = text.split("\n")
        if old := self._lines(head, path, encoding):
            link = Link(head, path, compare(old, lines))
            self._put(f"head {path}", (state, link))
            return link
        # The file may have been renamed since the last commit, with or without telling git.
        options = ("--name-only", "-z", "--relative", "--no-renames", "--diff-filter=D")
        for gone in split_nul(self._git("diff-index", *options, head, "--"))[:MAX_MOVE_CANDIDATES]:
            old = self._lines(head, gone, encoding)
            if 2 * len(set(old) & set(lines) - {""}) > max(len(set(old) - {""}), len(set(lines) - {""})):
                return Link(head, gone, compare(old, lines))
        return None

    def at(self, commit: str, path: str) -> Version:
        key = f"{commit} {path}"
        if not (found := self._get(key, Version)):
            self._read(commit, path)
            if not (found := self._get(key, Version)):
                raise CutError
        return found

    def before_rename(self, commit: str, link: Link) -> Link:
        """Given a link to a parent that lacks the file, return one to the file's earlier name, if any."""

        def renames() -> dict[str, str]:
            options = ("-r", "-z", "--name-status", "--relative", "--diff-filter=R")
            limit = f"-l{MAX_RENAME_CANDIDATES}"
            fields = split_nul(self._git("diff-tree", *options, "-M", limit, link.commit, commit, "--"))
            return {
                ascii(new): old
                for old, new in zip(fields[1::3], fields[2::3], strict=True)
                if old.isprintable()
            }

        def read() -> Link:
            if not (
                old := self._cached(f"renames {commit} {link.commit}", dict[str, str], renames).get(
                    ascii(link.path)
                )
            ):
                return link
            patch = self._git("diff-tree", *_PATCH, "-M1%", link.commit, commit, "--", old, link.path)
            return Link(link.commit, old, parse_hunks(patch.decode(errors="replace")))

        return self._cached(f"rename {commit} {link.commit} {link.path}", Link, read)

    def before_move(self, commit: str, path: str, span: Span) -> tuple[str, Move] | None:
        """Return the parent, and the place in it from which a commit moved the lines that it seems to add."""

        def read() -> list[tuple[str, Move]]:
            lines = self._lines(commit, path, "utf-8")[slice(*span)]
            options = ("-r", "-z", "--numstat", "--relative", "--no-renames", "--diff-filter=MD")
            parent, *rows = split_nul(self._git("diff-tree", *options, "--format=%P", commit, "--")) or [""]
            counts = (row.lstrip("\n").split("\t", 2) for row in rows)
            losses = [(int(lost), name) for _, lost, name in counts if lost.isdigit() and name.isprintable()]
            names = [name for lost, name in sorted(losses, reverse=True) if 2 * lost >= len(lines)]
            if not (names := sorted(names[:MAX_MOVE_CANDIDATES], key=str.encode)):
                return []
            patch = self._git("diff-tree", *_PATCH, "--no-renames", parent, commit, "--", *names)
            patches = re.split(r"^diff --git ", patch.decode(errors="replace"), flags=re.MULTILINE)[1:]
            if len(patches) != len(names):  # A file that became a link has two patches.
                return []
            copies = [
                (copy, name)
                for name, each in zip(names, patches, strict=True)
                if (copy := removed_copy(lines, each))
            ]
            return [(parent, Move(name, copy[1])) for copy, name in sorted(copies)[-1:]]

        found = self._cached(f"move {commit} {span} {path}", list[tuple[Hash, Move]], read)
        return found[0] if found else None

    def _read(self, start: str, path: str) -> None:
        """Read the last commits that changed a path, up to and including `start`."""
        is_partial = is_partial_clone(self._folder)
        tolerate = (128,) if is_partial else ()
        # After a new commit, only the first few versions are unknown.
        step, self._step = self._step, COMMITS_IN_STEP
        for count in (2, step) if self._get(f"seen {path}", bool) else (step,):
            options = ("--header", "--parents", "--encoding=UTF-8", f"-n{count}")
            commits = dict(
                _parse_commits(self._git("rev-list", *options, start, "--", path, tolerate=tolerate), path)
            )
            unread = {
                name: each for name, each in commits.items() if not self._get(f"{name} {path}", Version)
            }
            if len(unread) < count:
                break
        pairs = [(name, link) for name in unread if name not in self.shallow for link in unread[name].links]
        feed = "".join(f"{name} {link.commit}\n" for name, link in pairs).encode()
        options = ("--stdin", "--always", "--format=%x00%x00%H", "--no-renames")
        output = (
            self._git("diff-tree", *_PATCH, *options, "--", path, feed=feed, tolerate=tolerate)
            if pairs
            else b""
        )
        patches = re.split(r"^\0\0\w+\n", output.decode(errors="replace"), flags=re.MULTILINE)[1:]
        for (_, link), patch in zip(pairs, patches, strict=False):
            # Git stops in the middle of the first patch for which a partial clone lacks a file.
            if not is_partial or "\n@@ " in patch or patch is not patches[-1]:
                link.hunks, link.is_new = parse_hunks(patch), "\nnew file mode " in patch
        for name, version in unread.items():
            is_whole = name in self.shallow or all(link.hunks is not None for link in version.links)
            self._put(f"{name} {path}", version, lasts=is_whole)
        if start not in commits and (commits or not is_partial):
            self._put(f"{start} {path}", Version([Link(name, path) for name in list(commits)[:1]]))
        self._put(f"seen {path}", True)

    def _lines(self, commit: str, path: str, encoding: str) -> list[str]:
        data = self._git("cat-file", "blob", f"{commit}:./{path}", tolerate=(128,))
        return decode_as(data, encoding).split("\n") if data else []

    def _cached(self, key: str, kind: type[T], read: Callable[[], T]) -> T:
        if (value := self._get(key, kind)) is None:
            self._put(key, value := read())
        return value

    def _get(self, key: str, kind: type[T]) -> T | None:
        key = f"{self._prefix} {key}"
        with suppress(*_FAILURES):
            if key not in self._rows and self._connection and self._is_current:
                select = "SELECT CAST(ifnull(data, '') AS BLOB) FROM versions WHERE key = ?"
                self._rows.update((key, data) for (data,) in self._connection.execute(select, (key,)))
            if key in self._rows:
                return msgspec.msgpack.decode(self._rows[key], type=kind)
        return None

    def _put(self, key: str, value: object, *, lasts: bool = True) -> None:
        key = f"{self._prefix} {key}"
        self._rows[key] = msgspec.msgpack.encode(value)
        if lasts:
            self._unsaved[key] = self._rows[key]

    def _git(self, *arguments: str, feed: bytes | None = None, tolerate: tuple[int, ...] = ()) -> bytes:
        if self._is_cancelled:
            raise GitError("Palace is closing.")
        return run_git(self._folder, *arguments, feed=feed, tolerate=tolerate, started=self._started)

    def _started(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        if self._is_cancelled:
            process.kill()


def _parse_commits(output: bytes, path: str) -> Iterator[tuple[str, Version]]:
    """Split raw commits, each led by its hash and by its nearest ancestors that changed the path."""
    for record in output.decode(errors="replace").split("\0")[:-1]:
        header, _, message = record.partition("\n\n")
        name, *nearest = header.partition("\n")[0].split()
        parents = re.findall(r"^parent (\w+)$", header, re.MULTILINE)
        time = re.search(r"^committer .* (\d{1,11}) \S+$", header, re.MULTILINE)
        # Git leaves out a parent in whose past the path never was, but the file may have another name there.
        links = [Link(each, path, None) for each in (nearest if len(nearest) == len(parents) else parents)]
        yield name, Version(links, message_of(message), int(time[1]) if time else 0)
