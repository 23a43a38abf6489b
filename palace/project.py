"""One repository and the stores that belong to it. Every operation takes this first."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Self

from palace.errors import PalaceError
from palace.memory.access import CODE, View
from palace.workspace.workspace import Workspace

if TYPE_CHECKING:
    from palace.index.snapshot import Index
    from palace.index.store import IndexStore
    from palace.memory.anchors.tracker import Tracker
    from palace.memory.memory import Memory
    from palace.memory.storage.databases import Databases


class Project:
    """Safe to share between threads. The index and memory lock apart, so memory never waits for a scan.

    Each is loaded on first use, because most commands and hooks need only one.
    """

    def __init__(self, root: str | Path | None = None) -> None:
        self.workspace = Workspace.open(root)
        self.view = View()
        self._owner = self
        """Holds what every view of the project shares."""
        self._index: IndexStore | None = None
        self._databases: Databases | None = None
        self._tracker: Tracker | None = None
        self._memory: Memory | None = None
        self._has_named_commit = False
        self._opening = threading.RLock()

    def seen_as(self, view: View) -> Project:
        """The same project in another space, or with a principal's rights. It needs no closing."""
        other = copy(self._owner)
        other.view, other._memory = view, None
        return other

    @property
    def sees_code(self) -> bool:
        return self.view.principal is None or self.memory.may_read(CODE, self.view.code_space)

    def is_folder(self, path: str) -> bool:
        """Never, for a caller who may not read the code."""
        return self.sees_code and os.path.isdir(self.workspace.root / path)

    def require_code(self) -> None:
        if not self.sees_code:
            raise PalaceError(f"This needs `read` on {CODE}. Ask one of its owners for a grant.")

    @property
    def index(self) -> IndexStore:
        self.require_code()
        return self._owner._open_index()

    @property
    def memory(self) -> Memory:
        from palace.memory.memory import Memory
        from palace.memory.storage.databases import Databases

        with self._opening:
            databases = self._owner._databases = self._owner._databases or Databases(self.workspace)
            self._memory = self._memory or Memory(self.workspace, databases, self._open_tracker, self.view)
            return self._memory

    @property
    def progress(self) -> Callable[[int, int], None] | None:
        """Told of a scan that this thread runs."""
        return self._owner._open_index().progress

    @progress.setter
    def progress(self, report: Callable[[int, int], None] | None) -> None:
        self._owner._open_index().progress = report

    @contextmanager
    def operation(self) -> Iterator[Self]:
        """For long-lived callers: each operation sees the files as they now are."""
        self.workspace.reload()
        if tracker := self._owner._tracker:
            tracker.forget()
        yield self

    def close(self) -> None:
        if self._index:
            self._index.close()
        if self._databases:
            self._databases.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open_index(self) -> IndexStore:
        from palace.index.store import IndexStore

        with self._opening:
            if self._index is None:
                self._index = IndexStore(self.workspace)
                self._index.after_scan = self._after_scan
            return self._index

    def _open_tracker(self, view: View) -> Tracker:
        from palace.memory.anchors.tracker import BlindTracker, Tracker
        from palace.operations.notes.moved_code import Finder

        owner = self._owner
        if view.principal and not self.sees_code:
            return BlindTracker(self.require_code)
        if view.principal and not self._has_named_commit:
            self._has_named_commit = True
            commit = (self.workspace.head_commit() or "none")[:12]
            self.workspace.warn(f"Anchors are judged against the server's checkout, at commit {commit}.")
        with self._opening:
            owner._tracker = owner._tracker or Tracker(self.workspace, Finder(owner._open_index))
            return owner._tracker

    def _after_scan(self, index: Index, updated: int) -> None:
        from palace.memory.storage.locations import project_file, team_url
        from palace.operations.admin.scan import save_report

        save_report(index, updated)
        if updated and (team_url() or project_file(self.workspace).exists()):
            from palace.operations.notes.anchored import start_pending_anchors

            start_pending_anchors(self)
