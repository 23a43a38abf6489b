"""One folder of vectors in LanceDB. They are derived from records, so a damaged folder is simply rebuilt."""

import os
import shutil
import warnings
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from palace.semantic.model import Vector
from palace.workspace.files.safe_io import write_atomically
from palace.workspace.waiting import announced, patience

LOCK_SECONDS = 120
MIN_FRAGMENTS = 4
ROWS_PER_FRAGMENT = 2000
"""Each write adds a fragment that searches must open. Merging rewrites the table, so large ones merge less.
"""


class LanceFolder:
    def __init__(self, folder: Path, dimensions: int) -> None:
        import pyarrow as pa

        self.folder = folder
        self._schema = pa.schema(
            [("id", pa.string()), ("digest", pa.string()), ("vector", pa.list_(pa.float32(), dimensions))]
        )
        self._opened: Any = None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Processes take turns, so none embeds what another has, or reads files that another is merging."""
        from filelock import FileLock

        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with announced(f"the vectors in {self.folder}"):
            held = FileLock(f"{self.folder}.lock").acquire(min(LOCK_SECONDS, patience.get().seconds))
        with held:
            self._opened = None  # an open table doesn't see other writers
            yield

    def cursor(self) -> str:
        """The store's cursor when the vectors were last brought up to date."""
        self._table()
        with suppress(OSError, ValueError):
            return (self.folder / "cursor").read_text("utf-8")
        return ""

    def digests(self) -> dict[str, str]:
        rows = self._table().search().select(["id", "digest"]).limit(None).to_arrow()
        return dict(zip(rows["id"].to_pylist(), rows["digest"].to_pylist(), strict=True))

    def write(self, rows: Sequence[tuple[str, str, Vector]], removed: Collection[str], cursor: str) -> None:
        import numpy as np
        import pyarrow as pa

        table = self._table()
        if removed:
            quoted = ", ".join("'{}'".format(each.replace("'", "''")) for each in removed)
            table.delete(f"id IN ({quoted})")
        if rows:
            ids, digests, vectors = zip(*rows, strict=True)
            column = pa.FixedSizeListArray.from_arrays(np.concatenate(vectors), len(vectors[0]))
            table.add(pa.table([list(ids), list(digests), column], schema=self._schema))
        if len(table.list_versions()) > MIN_FRAGMENTS + table.count_rows() // ROWS_PER_FRAGMENT:
            # LanceDB warns of readers of the old versions. The lock means that there are none.
            with warnings.catch_warnings(action="ignore", category=UserWarning):
                table.optimize(cleanup_older_than=timedelta(0))
        write_atomically(self.folder / "cursor", cursor.encode())

    def closest(self, vector: Vector, count: int) -> dict[str, float]:
        """Ids with their cosine similarity, the highest first."""
        query = self._table().search(vector).distance_type("cosine").select(["id", "_distance"])
        rows = query.limit(count).to_arrow()
        return {each["id"]: 1 - each["_distance"] for each in rows.to_pylist()}

    def clear(self) -> None:
        self._opened = None
        shutil.rmtree(self.folder, ignore_errors=True)

    def _table(self) -> Any:
        if self._opened is None:
            os.environ.setdefault("LANCEDB_LOG", "error")  # LanceDB reads this when it is imported
            import lancedb

            if (self.folder / "vectors.lance").is_dir():
                self._opened = lancedb.connect(self.folder).open_table("vectors")
            else:
                self.clear()  # a cursor without its table would claim that nothing is missing
                self._opened = lancedb.connect(self.folder).create_table("vectors", schema=self._schema)
        return self._opened
