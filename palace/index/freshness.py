"""How the working tree differs from the index."""

import sqlite3
import time
from dataclasses import dataclass, field

from palace.workspace.files.early_listing import take_early_listing
from palace.workspace.files.reading import SkipReason, read_source
from palace.workspace.listing import Stamp, is_too_recent, list_files
from palace.workspace.workspace import Workspace

_UNTRUSTED = -1


@dataclass
class Survey:
    """The files as they are now."""

    stamps: dict[str, Stamp]
    skipped: dict[str, SkipReason]
    taken_ns: int

    @classmethod
    def take(cls, workspace: Workspace) -> "Survey":
        now = time.time_ns()
        listing, began = take_early_listing(workspace) or (list_files(workspace), now)
        return cls(listing.stamps, listing.skipped, began)

    def distrust(self, paths: list[str]) -> None:
        """Have these files hashed, whatever their stamps say."""
        for path in paths:
            size, inode, mtime, _ = self.stamps[path]
            self.stamps[path] = (size, inode, mtime, time.time_ns())

    def stamp_to_keep(self, path: str) -> Stamp:
        """A stamp too recent to trust is kept so that it never matches, and the file is hashed next time."""
        size, inode, mtime, ctime = self.stamps[path]
        return size, inode, mtime, _UNTRUSTED if is_too_recent(self.taken_ns, mtime, ctime) else ctime


@dataclass
class Drift:
    added: list[str] = field(default_factory=list)
    modified: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    touched: list[str] = field(default_factory=list)
    """The same content under a new stamp."""
    unindexable: dict[str, SkipReason] = field(default_factory=dict)
    """New or changed files that can't be indexed. Those that were indexed before are also in `deleted`."""
    forgotten: list[str] = field(default_factory=list)
    """Skipped files that have gone."""

    @property
    def is_stale(self) -> bool:
        return bool(self.added or self.modified or self.deleted)

    @property
    def is_empty(self) -> bool:
        return not (self.is_stale or self.touched or self.unindexable or self.forgotten)


def measure_drift(
    connection: sqlite3.Connection, workspace: Workspace, survey: Survey, *, strict: bool = False
) -> Drift:
    known = {
        row[0]: row[1:] for row in connection.execute("SELECT path, size, inode, mtime, ctime FROM stamps")
    }
    drift = Drift()
    if known == survey.stamps and not strict:
        return drift

    def indexed_hash(path: str) -> str | None:
        row = connection.execute("SELECT hash FROM stamps WHERE path = ?", (path,)).fetchone()
        return row[0] if row else None

    for path in sorted(known.keys() - survey.stamps.keys()):
        (drift.deleted if indexed_hash(path) else drift.forgotten).append(path)
    for path in sorted(p for p, stamp in survey.stamps.items() if strict or known.get(p) != stamp):
        before, source = indexed_hash(path), read_source(workspace.root, path)
        if isinstance(source, SkipReason):
            drift.unindexable[path] = source
            if before:
                drift.deleted.append(path)
        elif source.hash == before:
            drift.touched.append(path)
        else:
            (drift.modified if before else drift.added).append(path)
    return drift
