"""Joins a checkout's workspace, index and memory, which know nothing of each other.

Start at `Project`, which every operation takes as its first argument and which decides what one caller may
reach. `stores.py` opens and closes the databases. The other modules hold the work that needs both the index
and memory, or that follows every scan.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from palace.errors import PalaceError
from palace.memory.access import NEEDS_CODE, View
from palace.memory.records import PROJECT
from palace.project.stores import Stores
from palace.workspace.workspace import Workspace

if TYPE_CHECKING:
    from palace.index.store import IndexStore
    from palace.memory.memory import Memory
    from palace.memory.storage.store import Store


class Project:
    """A checkout's files, index and memory, as far as one caller may see them. Threads may share it."""

    def __init__(
        self, root: str | Path | None = None, *, stores: Stores | None = None, view: View | None = None
    ) -> None:
        """Open the checkout at `root` for the local user, or use open `stores` with another `view`."""
        self._stores = stores or Stores(Workspace.open(root))
        self.workspace = self._stores.workspace
        self.view = view or View()
        self.prefix = self._stores.prefix
        """For a clone that was reached from the root, what its paths start with there."""

    def seen_as(self, view: View) -> Project:
        """Return the same project in another space, or with a principal's rights. It needs no closing."""
        return Project(stores=self._stores, view=view)

    def clones(self) -> list[Project]:
        """The clones below the root that have a memory of their own. Only the local user sees them."""
        return [Project(stores=each) for each in self._clone_stores() if each.has_memory()]

    def clone_holding(self, path: str) -> Project | None:
        """The clone that a file lies in, whether or not it has a memory yet."""
        folders = path.split("/")[:-1]
        if not any(self.workspace.root.joinpath(*folders[:n], ".git").is_dir() for n in (1, 2) if folders):
            return None
        return next((Project(stores=s) for s in self._clone_stores() if path.startswith(s.prefix)), None)

    def is_hidden_by_root(self, path: str) -> bool:
        """Tell whether the root that a clone was reached from makes one of its files do-not-touch."""
        return bool(self.prefix) and self._stores.outer.guardrails.hidden(self.prefix + path)

    def _clone_stores(self) -> list[Stores]:
        return self._stores.clones() if self.view.principal is None and self.view.space == PROJECT else []

    @property
    def index(self) -> IndexStore:
        self.require_code()
        return self._stores.index()

    @cached_property
    def memory(self) -> Memory:
        return self._stores.memory(self.view)

    @property
    def shared_store(self) -> Store:
        """The records of `memory.shared`, for hooks that should not pay to load anchors and Markdown."""
        return self._stores.databases().store_for(self.view)

    @property
    def sees_code(self) -> bool:
        return self.view.principal is None or self.memory.sees_code

    def require_code(self) -> None:
        if not self.sees_code:
            raise PalaceError(NEEDS_CODE)

    def is_folder(self, path: str) -> bool:
        """Tell whether a path is a folder. A caller who may not read the code is always told no."""
        return self.sees_code and os.path.isdir(self.workspace.root / path)

    def report_progress(self, report: Callable[[int, int], None] | None) -> None:
        """Call `report` with the files done and their total during any scan that this thread runs."""
        self._stores.index().progress = report

    @contextmanager
    def operation(self) -> Iterator[Self]:
        """Wrap each operation of a long-lived caller, so that it sees the files as they now are."""
        self._stores.reload()
        yield self

    def close(self) -> None:
        self._stores.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
