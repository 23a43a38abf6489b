"""Opens a checkout's index and memory on first use, and closes them.

This module imports each store only when it opens it. `palace check` then never loads memory, and the hook
that runs before every edit loads the index only if a note's code has moved.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from palace.errors import PalaceError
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

    def __init__(self, workspace: Workspace, prefix: str = "", outer: Workspace | None = None) -> None:
        """A clone's stores know the `outer` workspace that holds it, and the `prefix` of its paths there."""
        self.workspace, self.prefix, self.outer = workspace, prefix, outer or workspace
        self._clones: dict[str, Stores] = {}
        self._knows_clones = bool(prefix)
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

    def clones(self) -> list[Stores]:
        """The stores of the clones below the root. A team's database knows only the root's project."""
        from palace.memory.storage.locations import team_url
        from palace.workspace.clones import CloneWorkspace, clones_of

        with self._opening:
            if not self._knows_clones and not team_url():
                found = clones_of(self.workspace)
                for prefix, stores in list(self._clones.items()):
                    if prefix not in found or not stores._reloaded():
                        self._clones.pop(prefix).close()
                for prefix in found.keys() - self._clones.keys():
                    workspace = CloneWorkspace(self.workspace, prefix, found[prefix])
                    self._clones[prefix] = Stores(workspace, prefix, self.workspace)
                self._knows_clones = True
            return [stores for _, stores in sorted(self._clones.items())]

    def has_memory(self) -> bool:
        from palace.memory.records import NOTES_FOLDER
        from palace.memory.storage.locations import project_file

        return project_file(self.workspace).exists() or (self.workspace.root / NOTES_FOLDER).is_dir()

    def _reloaded(self) -> bool:
        """Reload, or return False if another folder has taken this one's place."""
        try:
            self.reload()
        except PalaceError:
            return False
        return True

    def reload(self) -> None:
        """Forget what was read from the working tree."""
        self.workspace.reload()
        self._knows_clones = bool(self.prefix)
        if self._tracker:
            self._tracker.forget()

    def close(self) -> None:
        for clone in self._clones.values():
            clone.close()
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
