"""Opens a checkout's index and memory on first use, and closes them.

This module imports each store only when it opens it. `palace check` then never loads memory, and the hook
that runs before every edit loads the index only if a note's code has moved.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from palace.memory.access import View
from palace.workspace.workspace import Workspace

if TYPE_CHECKING:
    from palace.index.snapshot import Index
    from palace.index.store import IndexStore
    from palace.memory.anchors.following import MissingCode
    from palace.memory.anchors.tracker import Tracker
    from palace.memory.memory import Memory
    from palace.memory.storage.databases import Databases
    from palace.project.moved_code import Finder


class _LazyFinder:
    """Stands in for a `Finder`, which needs the index, until some note's code has to be looked for."""

    def __init__(self, open_index: Callable[[], IndexStore]) -> None:
        self._open_index = open_index
        self._finder: Finder | None = None

    def find(self, wanted: MissingCode, text_of: Callable[[str], str]) -> list[str]:
        from palace.project.moved_code import Finder

        finder = self._finder = self._finder or Finder(self._open_index)
        return finder.find(wanted, text_of)

    def forget(self) -> None:
        self._finder = None


class Stores:
    """What all callers of a project share. The stores lock apart, so memory never waits for a scan."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._index: IndexStore | None = None
        self._databases: Databases | None = None
        self._tracker: Tracker | None = None
        self._opening = threading.RLock()

    def index(self) -> IndexStore:
        from palace.index.store import IndexStore

        with self._opening:
            if self._index is None:
                self._index = IndexStore(self.workspace)
                self._index.after_scan = self._after_scan
            return self._index

    def databases(self) -> Databases:
        from palace.memory.storage.databases import Databases

        with self._opening:
            self._databases = self._databases or Databases(self.workspace)
            return self._databases

    def memory(self, view: View) -> Memory:
        from palace.memory.anchors.tracker import Tracker
        from palace.memory.memory import Memory

        with self._opening:
            self._tracker = self._tracker or Tracker(self.workspace, _LazyFinder(self.index))
            return Memory(self.workspace, self.databases(), self._tracker, view)

    def reload(self) -> None:
        """Forget what was read from the working tree."""
        self.workspace.reload()
        if self._tracker:
            self._tracker.forget()

    def close(self) -> None:
        if self._index:
            self._index.close()
        if self._databases:
            self._databases.close()

    def _after_scan(self, index: Index, updated: int) -> None:
        from palace.memory.storage.locations import project_file, team_url
        from palace.project.scan_report import save_report

        save_report(index, updated)
        if updated and (team_url() or project_file(self.workspace).exists()):
            from palace.project.pending_anchors import start_pending_anchors

            start_pending_anchors(self.memory(View()))
