"""Comparing the working tree with the index."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec

from palace.errors import PalaceError
from palace.index.database import get_meta
from palace.workspace.config.languages import LanguageRules, declared_language
from palace.workspace.declared_roles import RoleRules
from palace.workspace.discovery import CONFIG_PATH
from palace.workspace.files.reading import SkipReason, hash_file, read_bytes, read_source
from palace.workspace.listing import FileListing
from palace.workspace.workspace import Workspace
from palace_scanners.languages import BY_NAME

TakeListing = Callable[[], FileListing]

RETRY_STAMP = (-1, -1, -1, -1)
"""Stored for a file that must be read again even if it doesn't change, since the cause lay outside it."""


@dataclass
class Drift:
    """The files that differ between the working tree and the index."""

    added: list[str] = field(default_factory=list)
    modified: list[str] = field(default_factory=list)
    deleted: list[str] = field(default_factory=list)
    touched: list[str] = field(default_factory=list)
    """Files whose stamp changed but whose content did not."""
    unindexable: dict[str, SkipReason] = field(default_factory=dict)
    """New or changed files that can't be indexed. Those that were indexed before are also in `deleted`."""
    forgotten: list[str] = field(default_factory=list)
    """Skipped files that have gone."""
    has_new_role_rules: bool = False
    """Whether `roles`, `languages` or git's attributes changed, which can give any file another role."""

    @property
    def is_stale(self) -> bool:
        return bool(self.added or self.modified or self.deleted or self.has_new_role_rules)

    @property
    def is_empty(self) -> bool:
        return not (self.is_stale or self.touched or self.unindexable or self.forgotten)


def checked_language_rules(workspace: Workspace) -> LanguageRules:
    for glob, name in (rules := workspace.language_rules):
        if name not in BY_NAME:
            raise PalaceError(
                f"{CONFIG_PATH}: wrong value for `languages`. {name[:80]!r}, given for {glob[:80]!r}, "
                f"is not a language. Use one of: {', '.join(sorted(BY_NAME))}."
            )
    return rules


def _in_another_language(connection: sqlite3.Connection, workspace: Workspace) -> list[str]:
    """Return the indexed files of which the `languages` setting says something else than at the last scan."""
    now = checked_language_rules(workspace)
    before = msgspec.json.decode(get_meta(connection, "language rules") or b"[]", type=LanguageRules)
    paths = connection.execute("SELECT path FROM files").fetchall() if now != before else []
    return [path for (path,) in paths if declared_language(now, path) != declared_language(before, path)]


def measure_drift(
    connection: sqlite3.Connection,
    workspace: Workspace,
    take_listing: TakeListing,
    *,
    strict: bool = False,
    decode: bool = True,
) -> Drift:
    """Compare a listing with the index. A file is hashed only if its stamp differs, or with `strict`.

    Without `decode`, a binary or minified file counts as added or modified. A scan's workers judge those.
    """
    read = read_source if decode else read_bytes
    known = {
        row[0]: row[1:] for row in connection.execute("SELECT path, size, inode, mtime, ctime FROM stamps")
    }
    # Asked for last, since another process may still be making the listing while the index is read.
    listing, drift = take_listing(), Drift()
    drift.has_new_role_rules = RoleRules(workspace, listing.stamps).digest != get_meta(
        connection, "role rules"
    )
    if drift.has_new_role_rules:
        known |= dict.fromkeys(_in_another_language(connection, workspace), RETRY_STAMP)
    if known == listing.stamps and not strict:
        return drift

    gone = sorted(known.keys() - listing.stamps.keys())
    differing = sorted(path for path, stamp in listing.stamps.items() if strict or known.get(path) != stamp)
    rows = connection.execute(
        "SELECT path, hash, skipped FROM stamps WHERE path IN (SELECT value FROM json_each(?))",
        (msgspec.json.encode(gone + differing).decode(),),
    ).fetchall()
    hashes = {path: content_hash for path, content_hash, _ in rows if content_hash}
    indexed = {path for path, _, skipped in rows if skipped in (None, SkipReason.PARSE_TIMEOUT)}
    for path in gone:
        (drift.deleted if path in indexed else drift.forgotten).append(path)
    for path in differing:
        before = path in indexed
        # The hash is compared first, so that unchanged content is never decoded.
        if path in hashes and known[path] != RETRY_STAMP and hashes[path] == hash_file(workspace.root, path):
            drift.touched.append(path)
        elif isinstance(source := read(workspace.root, path), SkipReason) and source != SkipReason.READ_ERROR:
            if source == SkipReason.UNREADABLE and known.get(path) == RETRY_STAMP and not before:
                continue  # It is recorded as skipped already.
            drift.unindexable[path] = source
            if before:
                drift.deleted.append(path)
        else:
            (drift.modified if before else drift.added).append(path)
    return drift
