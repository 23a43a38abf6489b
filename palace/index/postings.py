"""The inverted index: for each term, the files that hold it and how often.

FTS5 can't serve here, because ranking needs its own BM25 constants and raw counts. Each scan writes a new
segment and rewrites nothing. A posting counts only while its file still belongs to that segment.
"""

import sqlite3
import sys
import zlib
from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum

from palace_scanners.chunks import Chunk
from palace_scanners.facts import Fact

MAX_COUNT = 255
"""A count shares 32 bits with its file's id. BM25 has flattened long before this."""
MAX_SMALL_SEGMENTS = 8
LARGE_SEGMENT_FILES = 500
FLUSH_BYTES = 24_000_000
"""A scan starts a new segment at this size, which bounds its memory."""
_ROWS_PER_INSERT = 400
"""Rows are small and many, so a statement for each would cost more than storing them."""

Postings = dict[int, bytes]


class Field(IntEnum):
    BODY = 0
    PATH = 1
    NAMES = 2
    """The words in the names that a file defines."""
    DEFINES = 3
    """Those names whole, in lower case, and as `Class.method`."""
    CALLS = 4
    """The names that a file calls, as written."""
    RENAMES = 5
    """The names that a file imports or binds under another name."""


def key_of(field: Field, term: str) -> int:
    """Return the 32-bit hash under which a field's term is stored."""
    return zlib.crc32(term.encode("utf-8", "replace"), _seed(field))


def keys_of(field: Field, terms: Iterable[str]) -> list[int]:
    seed, crc32 = _seed(field), zlib.crc32
    return [crc32(term.encode("utf-8", "replace"), seed) for term in terms]


def _seed(field: Field) -> int:
    return field * 0x9E3779B1 & 0xFFFFFFFF


class PostingsBuilder:
    def __init__(self) -> None:
        self._lists: defaultdict[int, list[int]] = defaultdict(list)

    def add(self, file_id: int, counts: Mapping[int, int]) -> None:
        lists, base = self._lists, file_id << 8
        for key, count in counts.items():
            lists[key].append(base + (count if count < MAX_COUNT else MAX_COUNT))

    def encoded(self) -> Postings:
        return {key: array("I", entries).tobytes() for key, entries in self._lists.items()}


class SegmentWriter:
    """Collects a scan's postings in memory, and writes them to the database as new segments."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._start()

    def _start(self) -> None:
        self.segment: int = self._connection.execute(
            "SELECT coalesce(max(id), 0) + 1 FROM segments"
        ).fetchone()[0]
        self._postings: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._size = self._file_count = 0

    def add(self, postings: Postings, file_count: int) -> None:
        merged = self._postings
        for key, data in postings.items():
            merged[key] += data
        self._size += sum(map(len, postings.values()))
        self._file_count += file_count
        if self._size > FLUSH_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._file_count:
            base, postings = self.segment << 32, self._postings
            keys = sorted(postings)
            for start in range(0, len(keys), _ROWS_PER_INSERT):
                some = keys[start : start + _ROWS_PER_INSERT]
                values = [value for key in some for value in (base + key, postings[key])]
                self._connection.execute(
                    "INSERT INTO postings VALUES " + ",".join(["(?,?)"] * len(some)), values
                )
            self._connection.execute("INSERT INTO segments VALUES (?, ?)", (self.segment, self._file_count))
        self._start()


def read(
    connection: sqlite3.Connection, key: int, segments: Iterable[int], segment_of: Mapping[int, int]
) -> dict[int, int]:
    """Return how often a term occurs in each file that holds it, by file id."""
    keys = ",".join(str((segment << 32) + key) for segment in segments)
    counts: dict[int, int] = {}
    current = segment_of.get
    for row_key, data in connection.execute(f"SELECT key, data FROM postings WHERE key IN ({keys})"):
        segment = row_key >> 32
        counts.update({e >> 8: e & 255 for e in memoryview(data).cast("I") if current(e >> 8) == segment})
    return counts


def compact(connection: sqlite3.Connection) -> None:
    """Drop unused segments, and merge the small or mostly replaced ones once they pile up."""
    live = dict(connection.execute("SELECT segment, count(*) FROM files GROUP BY segment"))
    written = dict(connection.execute("SELECT id, file_count FROM segments"))
    spent = [segment for segment in written if segment not in live]
    small = [s for s, count in live.items() if count < LARGE_SEGMENT_FILES or count < written[s] / 2]
    if len(small) > MAX_SMALL_SEGMENTS:
        _merge(connection, small, sum(live[segment] for segment in small))
        spent += small
    for segment in spent:
        connection.execute("DELETE FROM postings WHERE key BETWEEN ? AND ?", _key_range(segment))
        connection.execute("DELETE FROM segments WHERE id = ?", (segment,))


def _merge(connection: sqlite3.Connection, segments: list[int], file_count: int) -> None:
    writer = SegmentWriter(connection)
    merged: defaultdict[int, bytes] = defaultdict(bytes)
    for segment in segments:
        live = {file for (file,) in connection.execute("SELECT id FROM files WHERE segment = ?", (segment,))}
        rows = connection.execute(
            "SELECT key, data FROM postings WHERE key BETWEEN ? AND ?", _key_range(segment)
        )
        for key, data in rows:
            if kept := [entry for entry in memoryview(data).cast("I") if entry >> 8 in live]:
                merged[key & 0xFFFFFFFF] += array("I", kept).tobytes()
        connection.execute("UPDATE files SET segment = ? WHERE segment = ?", (writer.segment, segment))
    writer.add(merged, file_count)
    writer.flush()


def _key_range(segment: int) -> tuple[int, int]:
    return segment << 32, (segment << 32) + 0xFFFFFFFF


class ChunkTerms(Fact):
    """The terms of each chunk of one file, with their counts, packed into arrays."""

    chunks: list[Chunk]
    lengths: list[int]
    ends: list[int]
    """Where each chunk's entries end in `keys` and `counts`."""
    keys: bytes
    counts: bytes

    @classmethod
    def build(cls, chunks: list[Chunk], terms: list[list[int]]) -> "ChunkTerms":
        keys, counts, ends = array("I"), bytearray(), []
        for chunk_terms in terms:
            counted = Counter(chunk_terms)
            keys.extend(counted)
            fits = len(chunk_terms) <= MAX_COUNT
            counts.extend(counted.values() if fits else [min(n, MAX_COUNT) for n in counted.values()])
            ends.append(len(keys))
        return cls(chunks, [len(chunk_terms) for chunk_terms in terms], ends, keys.tobytes(), bytes(counts))

    def occurrences(self, key: int) -> Iterator[tuple[int, int]]:
        """The position of each chunk that holds a term, and the count."""
        needle, find = key.to_bytes(4, sys.byteorder), self.keys.find
        offset = find(needle)
        while offset >= 0:
            if not offset & 3:
                yield bisect_right(self.ends, offset >> 2), self.counts[offset >> 2]
            offset = find(needle, offset + 1)
