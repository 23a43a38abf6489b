"""A store's vectors. They are brought up to date when a search needs them, so a write never waits for the
model.
"""

import hashlib
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Protocol, TypeVar

from palace.errors import PalaceError
from palace.memory.records import EMBEDDED, Record, Selection
from palace.memory.storage import locations
from palace.memory.storage.postgres_vectors import PostgresVectors
from palace.memory.storage.sqlite import SqliteDatabase
from palace.memory.storage.store import Store
from palace.semantic.lance import LanceFolder
from palace.semantic.model import Model, SemanticUnavailableError, Vector

T = TypeVar("T")
_BETWEEN_DEADLINE_CHECKS = 128


class VectorTable(Protocol):
    """Where one store's vectors for one model are kept: a LanceDB folder, or rows in pgvector."""

    def locked(self) -> AbstractContextManager[object]: ...
    def cursor(self) -> str: ...
    def digests(self) -> dict[str, str]: ...
    def write(
        self, rows: Sequence[tuple[str, str, Vector]], removed: Collection[str], cursor: str
    ) -> None: ...
    def closest(self, vector: Vector, count: int) -> dict[str, float]: ...
    def clear(self) -> None: ...


class Vectors:
    def __init__(self, store: Store, model: Model) -> None:
        self._store, self._model, self._table = store, model, _table_of(store, model)

    def nearest(
        self, vector: Vector, selection: Selection, limit: int, floor: float, deadline: float
    ) -> tuple[list[tuple[Record, float]], bool]:
        """Selected records at least as similar as `floor`, and whether every record had its vector."""

        def look() -> tuple[list[tuple[Record, float]], bool]:
            _, is_complete = self._catch_up(self._table.cursor(), deadline)
            count = 4 * limit
            while True:
                near = {key: s for key, s in self._table.closest(vector, count).items() if s >= floor}
                ids = near.keys() if selection.ids is None else near.keys() & set(selection.ids)
                found = self._store.find(replace(selection, ids=ids))
                if len(found) >= limit or len(near) < count:
                    found.sort(key=lambda record: -round(near[record.id], 6))
                    return [(record, near[record.id]) for record in found[:limit]], is_complete
                count *= 8

        return self._using_table(look)

    def sync(self, *, force: bool) -> int:
        """Embed every record that lacks an up-to-date vector, and return how many there were."""

        def work() -> int:
            # A caller with limited rights may not clear the table, which holds other people's vectors too.
            if force and not self._store.access:
                self._table.clear()
            # From the start, because a search may have moved the cursor since.
            return self._catch_up("", float("inf"))[0]

        return self._using_table(work)

    def count(self) -> int:
        """How many records have an up-to-date vector."""
        digests = self._using_table(self._table.digests)
        return sum(digests.get(record.id) == _digest(record) for record in self._store.find(EMBEDDED))

    def _using_table(self, work: Callable[[], T]) -> T:
        """Run `work` under the table's lock. If the table is damaged, clear it and try once more."""
        try:
            with self._table.locked():
                try:
                    return work()
                except PalaceError:
                    raise
                except Exception:  # LanceDB reports damage with several built-in types
                    self._table.clear()
                    return work()
        except PalaceError:
            raise
        except Exception as error:
            raise SemanticUnavailableError(f"the vectors can't be used ({str(error)[:200]})") from error

    def _catch_up(self, reached: str, deadline: float) -> tuple[int, bool]:
        """Embed the records changed since the cursor `reached`.

        Returns how many, and whether that was all.
        """
        store = self._store.unrestricted()
        if (newest := store.cursor()) == reached:
            return 0, True
        changed, digests = store.changed_since(reached), self._table.digests()
        records = {record.id: record for record in store.find(replace(EMBEDDED, ids=changed))}
        due = [record for record in records.values() if digests.get(record.id) != _digest(record)]
        rows: list[tuple[str, str, Vector]] = []
        while len(rows) < len(due) and (not rows or time.monotonic() < deadline):
            batch = due[len(rows) : len(rows) + _BETWEEN_DEADLINE_CHECKS]
            vectors = self._model.embed([record.body for record in batch])
            rows += [(r.id, _digest(r), vector) for r, vector in zip(batch, vectors, strict=True)]
        gone = (digests.keys() if changed is None else changed) - records.keys()
        outdated = digests.keys() & {*gone, *(record.id for record in due)}
        is_complete = len(rows) == len(due)
        self._table.write(rows, outdated, newest if is_complete else reached)
        return len(rows), is_complete


def _table_of(store: Store, model: Model) -> VectorTable:
    name = f"{store.key} {model.key}"
    if isinstance(store.database, SqliteDatabase):
        return LanceFolder(locations.vector_folder(store.database.file, name), model.dimensions)
    return PostgresVectors(store.database, name)


def _digest(record: Record) -> str:
    return hashlib.sha256(record.body.encode()).hexdigest()[:16]
