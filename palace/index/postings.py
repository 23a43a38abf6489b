"""The inverted index: for each term, the files that hold it and how often.

FTS5 can't serve here, because ranking needs its own BM25 constants and raw counts. Each scan writes a new
segment and rewrites nothing. A posting counts only while its file still belongs to that segment.
"""

import sqlite3
import sys
import zlib
from array import array
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from enum import IntEnum
from itertools import accumulate, pairwise

MAX_COUNT = 255
"""A count shares 32 bits with its file's id. BM25 has flattened long before this."""
MAX_SMALL_SEGMENTS = 8
LARGE_SEGMENT_FILES = 500
FLUSH_BYTES = 120_000_000
"""A scan starts a new segment when the one in memory takes about this much."""
_BYTES_PER_KEY = 150
_KEYS_PER_ROW = 32
"""Most terms are in one file, so a row for each would cost more time and space than its postings."""

Postings = Mapping[int, bytes | bytearray]


class Field(IntEnum):
    BODY = 0
    PATH = 1
    NAMES = 2
    """The words in the names that a file defines."""
    DEFINES = 3
    """Those names whole, in lower case, and as `Class.method`. The count is above 1 for an export."""
    CALLS = 4
    """The names that a file calls, as written."""
    RENAMES = 5
    """The names that a file imports or binds under another name."""


def key_of(field: Field, term: str) -> int:
    """Return the 32-bit hash under which a field's term is stored."""
    return zlib.crc32(term.encode("utf-8", "replace")) ^ _mask(field)


def keys_of(field: Field, terms: Iterable[str]) -> list[int]:
    mask, crc32 = _mask(field), zlib.crc32
    return [crc32(term.encode("utf-8", "replace")) ^ mask for term in terms]


def in_field(field: Field, body_keys: Iterable[int]) -> Iterator[int]:
    """Return the keys that terms of the body have in another field."""
    return map(_mask(field).__xor__, body_keys)


def _mask(field: Field) -> int:
    return field * 0x9E3779B1 & 0xFFFFFFFF


def capped(counts: Collection[int]) -> bytes:
    try:
        return bytes(counts)
    except ValueError:
        return bytes([count if count < MAX_COUNT else MAX_COUNT for count in counts])


class PostingsBuilder:
    def __init__(self) -> None:
        self.postings: defaultdict[int, bytearray] = defaultdict(bytearray)

    def add(self, file_id: int, keys: Iterable[int], counts: bytes) -> None:
        entries = {count: (file_id << 8 | count).to_bytes(4, sys.byteorder) for count in set(counts)}
        _extend(self.postings, keys, map(entries.__getitem__, counts))


def _extend(
    postings: defaultdict[int, bytearray], keys: Iterable[int], entries: Iterable[bytes | bytearray]
) -> None:
    # A large scan does this tens of millions of times, so the loop is left to the built-in functions.
    deque(map(bytearray.__iadd__, map(postings.__getitem__, keys), entries), maxlen=0)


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
        _extend(self._postings, postings, postings.values())
        self._size += sum(map(len, postings.values()))
        self._file_count += file_count
        if self._size + _BYTES_PER_KEY * len(self._postings) > FLUSH_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._file_count:
            self._connection.executemany("INSERT INTO postings VALUES (?, ?, ?, ?)", self._rows())
            self._connection.execute("INSERT INTO segments VALUES (?, ?)", (self.segment, self._file_count))
        self._start()

    def _rows(self) -> Iterator[tuple[int, bytes, bytes, bytes]]:
        """Yield rows of neighbouring keys: the last key, all keys, where their lists start, and the lists."""
        keys = sorted(self._postings)
        for start in range(0, len(keys), _KEYS_PER_ROW):
            some = keys[start : start + _KEYS_PER_ROW]
            lists = list(map(self._postings.__getitem__, some))
            starts = array("I", accumulate(map(len, lists), initial=0))
            yield self.segment << 32 | some[-1], array("I", some).tobytes(), starts.tobytes(), b"".join(lists)


_ROWS_WITH_KEY = """SELECT id, keys, starts, data FROM segments CROSS JOIN postings ON last =
    (SELECT min(last) FROM postings WHERE last BETWEEN (id << 32) + ? AND (id << 32) + 0xFFFFFFFF)"""


def read(connection: sqlite3.Connection, key: int, segment_of: Mapping[int, int]) -> dict[int, int]:
    """Return how often a term occurs in each file that holds it, by file id."""
    counts: dict[int, int] = {}
    current = segment_of.get
    for segment, keys, starts, data in connection.execute(_ROWS_WITH_KEY, (key,)):
        keys = _numbers(keys)
        if keys[position := bisect_left(keys, key)] == key:
            start, end = _numbers(starts)[position : position + 2]
            counts.update({e >> 8: e & 255 for e in _numbers(data[start:end]) if current(e >> 8) == segment})
    return counts


def lists_of(connection: sqlite3.Connection, segment: int) -> Iterator[tuple[int, memoryview]]:
    """Yield each key of a segment with its postings, even those of files that have left the segment."""
    select = "SELECT keys, starts, data FROM postings WHERE last BETWEEN ? AND ?"
    for keys, starts, data in connection.execute(select, _key_range(segment)):
        for key, (start, end) in zip(_numbers(keys), pairwise(_numbers(starts)), strict=True):
            yield key, _numbers(data[start:end])


def _numbers(data: bytes) -> memoryview:
    return memoryview(data).cast("I")


def compact(connection: sqlite3.Connection) -> None:
    """Drop unused segments, and merge the small or mostly replaced ones once they pile up."""
    live = dict(connection.execute("SELECT segment, count(*) FROM files GROUP BY segment"))
    written = dict(connection.execute("SELECT id, file_count FROM segments"))
    spent = [segment for segment in written if segment not in live]
    # A segment of few files that a scan has filled, as with huge headers, is not small.
    small = [
        segment
        for segment, count in live.items()
        if count < written[segment] / 2 or (count < LARGE_SEGMENT_FILES and not _is_full(connection, segment))
    ]
    if len(small) > MAX_SMALL_SEGMENTS:
        _merge(connection, small, sum(live[segment] for segment in small))
        spent += small
    for segment in spent:
        connection.execute("DELETE FROM postings WHERE last BETWEEN ? AND ?", _key_range(segment))
        connection.execute("DELETE FROM segments WHERE id = ?", (segment,))


def _is_full(connection: sqlite3.Connection, segment: int) -> bool:
    select = "SELECT 1 FROM postings WHERE last BETWEEN ? AND ? LIMIT 1 OFFSET ?"
    rows = FLUSH_BYTES // (_BYTES_PER_KEY * _KEYS_PER_ROW * MAX_SMALL_SEGMENTS)
    return bool(connection.execute(select, (*_key_range(segment), rows)).fetchone())


def _merge(connection: sqlite3.Connection, segments: list[int], file_count: int) -> None:
    writer = SegmentWriter(connection)
    merged: defaultdict[int, bytes] = defaultdict(bytes)
    for segment in segments:
        live = {file for (file,) in connection.execute("SELECT id FROM files WHERE segment = ?", (segment,))}
        for key, entries in lists_of(connection, segment):
            if kept := [entry for entry in entries if entry >> 8 in live]:
                merged[key] += array("I", kept).tobytes()
        connection.execute("UPDATE files SET segment = ? WHERE segment = ?", (writer.segment, segment))
    writer.add(merged, file_count)
    writer.flush()


def _key_range(segment: int) -> tuple[int, int]:
    return segment << 32, (segment << 32) + 0xFFFFFFFF
