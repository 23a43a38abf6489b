"""One repository and the stores that belong to it. Every operation takes this first."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self

from palace.workspace.workspace import Workspace

if TYPE_CHECKING:
    from palace.index.reader import Index
    from palace.index.store import IndexStore
    from palace.memory.anchors import Tracker
    from palace.memory.memory import Memory


class Project:
    """Safe to share between threads. The index and memory lock apart, so memory never waits for a scan.

    Each is loaded on first use, because most commands and hooks need only one.
    """

    def __init__(self, root: str | Path | None = None, space: str = "project") -> None:
        self.space = space
        self.workspace = Workspace.open(root)
        self._index: IndexStore | None = None
        self._memory: Memory | None = None
        self._tracker: Tracker | None = None
        self._opening = threading.RLock()

    @property
    def index(self) -> "IndexStore":
        from palace.index.store import IndexStore

        with self._opening:
            if self._index is None:
                self._index = IndexStore(self.workspace)
                self._index.after_scan = self._after_scan
            return self._index

    @property
    def memory(self) -> "Memory":
        from palace.memory.memory import Memory
        from palace.memory.view import View

        with self._opening:
            self._memory = self._memory or Memory(self.workspace, self._open_tracker, View(self.space))
            return self._memory

    def _open_tracker(self) -> "Tracker":
        from palace.memory.anchors import Tracker
        from palace.operations.finder import Finder

        with self._opening:
            self._tracker = self._tracker or Tracker(self.workspace, Finder(lambda: self.index))
            return self._tracker

    @property
    def progress(self) -> Callable[[int, int], None] | None:
        """Told of a scan that this thread runs."""
        return self.index.progress

    @progress.setter
    def progress(self, report: Callable[[int, int], None] | None) -> None:
        self.index.progress = report

    @contextmanager
    def operation(self) -> Iterator[Self]:
        """For long-lived callers: each operation sees the files as they now are."""
        self.workspace.reload()
        if self._tracker:
            self._tracker.forget()
        yield self

    def _after_scan(self, index: "Index", updated: int) -> None:
        from palace.memory.locations import project_file
        from palace.operations.scan import save_report

        save_report(index, updated)
        if updated and project_file(self.workspace).exists():
            from palace.operations.knowledge import start_pending_anchors

            start_pending_anchors(self)

    def close(self) -> None:
        if self._index:
            self._index.close()
        if self._memory:
            self._memory.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()
