"""One repository and the stores that belong to it. Every operation takes this first."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import Self

from palace.index.reader import Index
from palace.index.store import IndexStore
from palace.workspace.workspace import Workspace


class Project:
    def __init__(
        self, root: str | Path | None = None, *, progress: Callable[[int, int], None] | None = None
    ) -> None:
        self.workspace = Workspace.open(root)
        self._lock = threading.RLock()
        self.index = IndexStore(self.workspace)
        self.index.progress = progress
        self.index.after_scan = self._after_scan

    @property
    def progress(self) -> Callable[[int, int], None] | None:
        return self.index.progress

    @progress.setter
    def progress(self, report: Callable[[int, int], None] | None) -> None:
        self.index.progress = report

    @contextmanager
    def operation(self) -> Iterator[Self]:
        """For long-lived callers: one operation at a time, each with the curated files as they now are."""
        with self._lock:
            self.workspace.reload()
            yield self

    def _after_scan(self, index: Index, updated: int) -> None:
        from palace.operations.scan import save_report

        save_report(index, updated)

    def close(self) -> None:
        self.index.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()
