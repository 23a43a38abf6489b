"""The history's SQLite file.

The `log` table remembers each commit that was read from git, so none is read twice, and `versions`
does the same for the files whose past was asked for. The other tables are
worked out from it again whenever HEAD moves, which makes a rebase or a reset no different from a new commit.
"""

import functools
import hashlib
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable

import msgspec

from palace.index import database
from palace.index.format import HISTORY_FOLDER, current_format, format_of
from palace.index.history.log import COMMITS_READ, Commit
from palace.index.seeding import sign
from palace.workspace.discovery import Checkout
from palace.workspace.sqlite_locks import SharedConnection
from palace.workspace.workspace import Workspace

FILE_NAME = "history.db"
MAX_COMMITS = 5000
MAX_FILES_IN_COMMIT = 30
"""A larger commit is a reformat or an import. It says little about a file, so only its renames count."""
NUMBER = "H"
"""The array type in which commit numbers are stored."""

_TABLES = {
    "meta": "(key TEXT PRIMARY KEY, value BLOB) WITHOUT ROWID",
    "log": "(hash TEXT PRIMARY KEY, data BLOB) WITHOUT ROWID",
    "versions": "(key TEXT PRIMARY KEY, data BLOB)",
    "commits": "(key INTEGER PRIMARY KEY, hash TEXT, data BLOB)",
    "terms": "(key TEXT PRIMARY KEY, data BLOB) WITHOUT ROWID",
    "paths": "(key TEXT PRIMARY KEY, data BLOB) WITHOUT ROWID",
}
_decode_commit = msgspec.msgpack.Decoder(Commit).decode


@functools.cache
def history_format(prefix: str) -> str:
    """Return the format for a root at `prefix` below the checkout's top, on which every path depends.

    It includes the code index's format, which covers the way that words are split.
    """
    return f"{current_format()} {format_of([HISTORY_FOLDER], [])} {prefix!a}"


def format_for(workspace: Workspace, checkout: Checkout | None) -> str:
    return history_format(workspace.root.relative_to(checkout.top).as_posix() if checkout else ".")


def prepare(connection: SharedConnection, workspace: Workspace, wanted_format: str, *, full: bool) -> None:
    """Empty the database if it is in another format, or with `full`."""
    with database.writing(connection):
        if full or not database.is_current(connection, wanted_format):
            database.replace_tables(connection, _TABLES, wanted_format)
            sign(connection, workspace)


def unread(connection: sqlite3.Connection, hashes: list[str]) -> list[str]:
    known = {commit for (commit,) in connection.execute("SELECT hash FROM log")}
    return [commit for commit in hashes if commit not in known]


def remember(connection: SharedConnection, commits: dict[str, Commit]) -> None:
    rows = [(name, msgspec.msgpack.encode(commit)) for name, commit in commits.items()]
    with database.writing(connection):
        connection.executemany("INSERT OR REPLACE INTO log VALUES (?, ?)", rows)


def publish(connection: SharedConnection, hashes: list[str], stamp: bytes) -> bool:
    """Make these commits, given newest first, the history that answers see.

    Return False if another process has meanwhile removed some of them from the log.
    """
    generation = hashlib.sha256(" ".join(hashes).encode()).digest()
    with database.writing(connection):
        if database.get_meta(connection, "generation") != generation:
            log = dict(connection.execute("SELECT hash, CAST(ifnull(data, '') AS BLOB) FROM log"))
            if not log.keys() >= set(hashes):
                return False
            _write(connection, {name: _decode_commit(log[name]) for name in reversed(hashes)})
            # Other branches' commits are kept for a while, so that switching back reads nothing.
            if len(log) > 2 * COMMITS_READ:
                connection.executemany("DELETE FROM log WHERE hash = ?", zip(log.keys() - hashes))
            database.set_meta(connection, "generation", generation)
        database.set_meta(connection, "stamp", stamp)
    return True


def _write(connection: sqlite3.Connection, commits: dict[str, Commit]) -> None:
    files = dict(zip(commits, _by_latest_names(commits.values()), strict=True))
    counted = [name for name in commits if 0 < len(files[name]) <= MAX_FILES_IN_COMMIT][-MAX_COMMITS:]
    for table, keys in (
        ("terms", (commits[name].terms.split() for name in counted)),
        ("paths", (files[name] for name in counted)),
    ):
        connection.execute(f"DELETE FROM {table}")
        connection.executemany(f"INSERT INTO {table} VALUES (?, ?)", _inverted(keys))
    connection.execute("DELETE FROM commits")
    connection.executemany(
        "INSERT INTO commits VALUES (?, ?, ?)",
        [(number, name, "\0".join(files[name]).encode()) for number, name in enumerate(counted)],
    )
    database.set_meta(connection, "file_counts", bytes(len(files[name]) for name in counted))


def _inverted(keys_of_commits: Iterable[list[str]]) -> list[tuple[str, bytes]]:
    numbers: defaultdict[str, list[int]] = defaultdict(list)
    for number, keys in enumerate(keys_of_commits):
        for key in keys:
            numbers[key].append(number)
    return [(key, array(NUMBER, numbers[key]).tobytes()) for key in sorted(numbers)]


def _by_latest_names(commits: Iterable[Commit]) -> list[list[str]]:
    """Return the files of each commit, given oldest first, under the last name that each file had.

    An old name goes on meaning the renamed file until a new file takes it, because a branch that began
    before the rename may still change the file under that name.
    """
    names: list[str] = []
    file_at: dict[str, int] = {}

    def file_for(path: str, *, is_new: bool = False) -> int:
        if path not in file_at or (is_new and names[file_at[path]] != path):
            file_at[path] = len(names)
            names.append(path)
        return file_at[path]

    touched = []
    for commit in commits:
        files = [file_for(path) for path in commit.changed]
        for old, new in commit.renamed:
            file = file_at[new] = file_for(old)
            names[file] = new
            files.append(file)
        touched.append(files + [file_for(path, is_new=True) for path in commit.added])
    return [sorted({names[file] for file in files}) for files in touched]
