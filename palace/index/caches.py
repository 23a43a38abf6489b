"""What one answer decoded, kept for the next for as long as the index is unchanged."""

import sqlite3
from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Generic, TypeVar

from palace.index.summary import Summary, read_summary

if TYPE_CHECKING:
    from palace.index.postings import ChunkTerms
    from palace.index.rooms.floor_plan import FloorPlan
    from palace.index.snapshot import Catalog, FileDetails, FileEntry
    from palace_scanners.facts import Symbol

T = TypeVar("T")


class Memo(Generic[T]):
    """Holds at most twice its limit, and drops what was not used lately. Threads need no lock for it."""

    def __init__(self, limit: int, weigh: Callable[[T], int]) -> None:
        self._limit = limit
        self._weigh = weigh
        self._weight = 0
        self._recent: dict[Hashable, T] = {}
        self._older: dict[Hashable, T] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        if (value := self._recent.get(key)) is not None:
            return value
        if (value := self._older.get(key)) is None:
            value = make()
        weight = self._weigh(value) + 1
        if self._weight + weight > self._limit:
            self._older, self._recent, self._weight = self._recent, {}, 0
        self._recent[key] = value
        self._weight += weight
        return value


class Decoded:
    """Belongs to one generation of the index. Answers share its values, so they must not change them."""

    def __init__(self, generation: str) -> None:
        self.generation = generation
        self.catalog: Catalog | None = None
        self.rooms: Memo[FloorPlan] = Memo(1, lambda _: 0)
        self.room_names: Memo[list[str]] = Memo(1, lambda _: 0)
        # Each limit is about 10 MB.
        self.postings: Memo[dict[int, int]] = Memo(200_000, lambda counts: len(counts) + 5)
        self.symbols: Memo[list[Symbol]] = Memo(25_000, len)
        self.chunk_terms: Memo[ChunkTerms] = Memo(10_000_000, lambda terms: 500 + 3 * len(terms.keys))
        self.details: Memo[FileDetails] = Memo(20_000, lambda _: 0)
        self.neighbours: Memo[list[FileEntry]] = Memo(1_000_000, lambda files: len(files) + 25)


class Caches:
    def __init__(self) -> None:
        self._decoded = Decoded("")
        self._summary: tuple[sqlite3.Connection, int, Summary] | None = None

    def summary(self, connection: sqlite3.Connection) -> Summary:
        """It names every skipped file, so it is read again only if someone has written since."""
        (version,) = connection.execute("PRAGMA data_version").fetchone()
        kept = self._summary
        if kept is None or kept[:2] != (connection, version):
            kept = self._summary = connection, version, read_summary(connection)
        return kept[2]

    def decoded(self, generation: str) -> Decoded:
        decoded = self._decoded
        if decoded.generation != generation:
            decoded = self._decoded = Decoded(generation)
        return decoded
