"""Bring the index up to date, in one transaction."""

import hashlib
import os
from collections import defaultdict

import msgspec

from palace.index import database, postings
from palace.index.freshness import RETRY_STAMP, Drift, checked_language_rules, measure_drift
from palace.index.rooms.detection import detect_rooms
from palace.index.scan.linking import Face, faces_of, link_all, link_changes
from palace.index.scan.pool import Pool
from palace.index.scan.records import IndexedFile, Job
from palace.index.scan.role_evidence import presume_roles, promote_imported, promoted_files
from palace.index.seeding import sign
from palace.index.snapshot import Summary, read_summary
from palace.workspace.clock import utc_now
from palace.workspace.config.languages import declared_language
from palace.workspace.declared_roles import RoleRules
from palace.workspace.files.reading import SkipReason
from palace.workspace.git.command import head_commit
from palace.workspace.listing import FileListing, list_files
from palace.workspace.sqlite_locks import SharedConnection
from palace.workspace.waiting import Progress
from palace.workspace.workspace import Workspace

_NOT_READ = (SkipReason.UNREADABLE, SkipReason.READ_ERROR)
_FILE_TABLES = (
    *("files", "facts", "names", "chunks", "uses", "shared", "words"),
    *("secrets", "partly_parsed", "unparsed"),
)


def _roles(faces: dict[str, Face]) -> dict[str, int]:
    return {path: face.presumed_role for path, face in faces.items()}


class Scan:
    def __init__(
        self, connection: SharedConnection, workspace: Workspace, pool: Pool, progress: Progress | None
    ) -> None:
        self._connection = connection
        self._workspace = workspace
        self._pool = pool
        self._progress = progress

    def run(self, listing: FileListing | None = None, *, full: bool = False) -> int:
        """Apply the changes to the index, and return how many files were added, read again or removed."""
        connection = self._connection
        version = connection.execute("PRAGMA data_version").fetchone()
        listing = listing or list_files(self._workspace)
        with database.writing(connection):
            # A scan that we waited for may have seen a newer tree than our listing did.
            if version != connection.execute("PRAGMA data_version").fetchone():
                listing = list_files(self._workspace)
            from_scratch = full or not database.is_current(connection)
            if from_scratch:
                database.reset(connection)
                sign(connection, self._workspace)
                drift = Drift(added=sorted(listing.stamps))
            else:
                drift = measure_drift(connection, self._workspace, lambda: listing, decode=False)
            self._restamp(listing, drift)
            updated = self._update(listing, drift, full=full) if from_scratch or drift.is_stale else 0
            self._summarise(listing, changed=from_scratch or drift.is_stale)
        return updated

    def _restamp(self, listing: FileListing, drift: Drift) -> None:
        self._connection.executemany(
            "DELETE FROM stamps WHERE path = ?", [(path,) for path in (*drift.deleted, *drift.forgotten)]
        )
        self._connection.executemany(
            "UPDATE stamps SET size = ?, inode = ?, mtime = ?, ctime = ? WHERE path = ?",
            [(*listing.stamp_to_keep(path), path) for path in drift.touched],
        )
        for path, reason in drift.unindexable.items():
            self._stamp(listing, path, None, reason)

    def _stamp(
        self,
        listing: FileListing,
        path: str,
        content_hash: str | None,
        skipped: SkipReason | None,
        *,
        retry: bool = False,
    ) -> None:
        stamp = RETRY_STAMP if retry or skipped in _NOT_READ else listing.stamp_to_keep(path)
        row = (path, *stamp, content_hash, skipped and skipped.value)
        self._connection.execute("INSERT OR REPLACE INTO stamps VALUES (?, ?, ?, ?, ?, ?, ?)", row)

    def _update(self, listing: FileListing, drift: Drift, *, full: bool) -> int:
        changed = [*drift.modified, *drift.added]
        before = faces_of(self._connection, [*drift.deleted, *changed])
        promoted_before = promoted_files(self._connection)
        (next_id,) = self._connection.execute("SELECT coalesce(max(id), 0) + 1 FROM files").fetchone()
        outdated = [(face.id,) for face in before.values()]
        for table in _FILE_TABLES:
            self._connection.executemany(f"DELETE FROM {table} WHERE rowid = ?", outdated)
        languages = checked_language_rules(self._workspace)
        database.set_meta(self._connection, "language rules", msgspec.json.encode(languages))
        jobs = [
            Job(
                before[path].id if path in before else next_id + n,
                path,
                language=declared_language(languages, path),
                may_reuse=not full,
            )
            for n, path in enumerate(changed)
        ]
        indexed = self._index(listing, jobs)
        postings.compact(self._connection)
        rules = RoleRules(self._workspace, listing.stamps)
        has_new_rules = rules.digest != database.get_meta(self._connection, "role rules")
        database.set_meta(self._connection, "role rules", rules.digest)
        presume_roles(self._connection, rules, None if has_new_rules else changed)
        after = faces_of(self._connection, changed if next_id > 1 else [])
        if reshaped := has_new_rules or next_id == 1:
            link_all(self._connection, self._workspace.root)
            promote_imported(self._connection)
        else:
            may_promote = link_changes(self._connection, self._workspace.root, before, after)
            reshaped = may_promote and promote_imported(self._connection) != promoted_before
        if reshaped or _roles(before) != _roles(after):
            rooms = detect_rooms(self._connection)
            database.set_meta(self._connection, "rooms", msgspec.msgpack.encode(rooms))
        return indexed + len(before.keys() - after.keys())

    def _index(self, listing: FileListing, jobs: list[Job]) -> int:
        writer = postings.SegmentWriter(self._connection)
        done = total_indexed = 0
        put_off: defaultdict[str, list[str]] = defaultdict(list)
        for batch in self._pool.run(jobs, [listing.stamps[job.path][0] for job in jobs]):
            indexed = 0
            for (file_id, path, *_), outcome in batch.outcomes:
                if isinstance(outcome, IndexedFile):
                    cause = outcome.failure.reason if outcome.failure and outcome.failure.may_pass else None
                    self._stamp(listing, path, outcome.hash, None, retry=cause is not None)
                    self._insert(file_id, path, writer.segment, outcome)
                    indexed += 1
                else:
                    cause = (
                        "Reading failed. Check the disk." if outcome.reason == SkipReason.READ_ERROR else None
                    )
                    self._stamp(listing, path, outcome.hash, outcome.reason)
                if cause is not None:
                    put_off[cause].append(path)
            writer.add(batch.postings, indexed)
            done += len(batch.outcomes)
            total_indexed += indexed
            if self._progress:
                self._progress(done, len(jobs))
        writer.flush()
        for cause, paths in put_off.items():
            files = min(paths) + (f" and {len(paths) - 1} more" if len(paths) > 1 else "")
            self._workspace.warn(f"Symbols are missing for {files}, so the index stays stale. {cause}")
        return total_indexed

    def _insert(self, file_id: int, path: str, segment: int, file: IndexedFile) -> None:
        execute = self._connection.execute
        row = (
            *(file_id, path, segment, None, file.body_length, file.path_length, file.names_length),
            *(file.language, file.package, file.line_count, file.symbol_count),
            *(file.reference_count, file.chunk_count, file.chunks_length, file.doc, file.encoding),
            *(file.signs, None, None),  # `presume_roles` fills in the roles.
        )
        execute(f"INSERT INTO files VALUES ({', '.join('?' * len(row))})", row)
        execute("INSERT INTO facts VALUES (?, ?, ?)", (file_id, file.imports, file.symbols))
        if file.names:
            execute("INSERT INTO names VALUES (?, ?)", (file_id, file.names))
        execute("INSERT INTO chunks VALUES (?, ?)", (file_id, file.chunks))
        execute("INSERT INTO words VALUES (?, ?)", (file_id, file.words))
        execute("INSERT INTO uses VALUES (?, ?)", (file_id, file.references))
        if file.mentions:
            execute("INSERT INTO shared VALUES (?, ?, ?)", (file_id, file.exports, file.mentions))
        if file.secrets:
            execute("INSERT INTO secrets VALUES (?, ?)", (file_id, file.secrets))
        if file.failure:
            execute("INSERT INTO unparsed VALUES (?, ?)", (file_id, file.failure.reason))
        if file.partly_parsed:
            execute("INSERT INTO partly_parsed VALUES (?)", (file_id,))

    def _summarise(self, listing: FileListing, *, changed: bool) -> None:
        execute = self._connection.execute
        skipped = {path: reason.value for path, reason in listing.skipped.items()}
        skipped.update(execute("SELECT path, skipped FROM stamps WHERE skipped IS NOT NULL"))
        files, symbols, references = execute(
            "SELECT count(*), total(symbol_count), total(reference_count) FROM files"
        ).fetchone()
        previous = None if changed else read_summary(self._connection)
        summary = Summary(
            scan_id=previous.scan_id if previous else self._scan_id(),
            generation=previous.generation if previous else os.urandom(8).hex(),
            scan_time=utc_now(),
            commit=head_commit(self._workspace),
            file_count=files,
            symbol_count=int(symbols),
            relationship_count=int(references),
            skipped=dict(sorted(skipped.items())),
        )
        database.set_meta(self._connection, "summary", msgspec.msgpack.encode(summary))

    def _scan_id(self) -> str:
        rows = self._connection.execute("SELECT path, hash FROM stamps WHERE skipped IS NULL ORDER BY path")
        return hashlib.sha256("".join([f"{path}\0{digest}\n" for path, digest in rows]).encode()).hexdigest()
