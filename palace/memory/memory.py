"""The three stores that one checkout sees: the project's, the person's, and copies of Markdown notes."""

import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from palace.memory import locations
from palace.memory.database import Database
from palace.memory.records import ABOUT, COPIES, PERSONAL, PROJECT, Link, Record
from palace.memory.selection import Order, Selection
from palace.memory.store import Store
from palace.memory.view import GLOBAL, View
from palace.workspace.errors import PalaceError
from palace.workspace.workspace import Workspace

if TYPE_CHECKING:
    from palace.memory.anchors import Tracker

_SORT_KEYS = {
    "newest": "created_at",
    "oldest": "created_at",
    "updated": "updated_at",
    "confidence": "confidence",
}


def merged(stores: Sequence[Store], selection: Selection, order: Order, limit: int = -1) -> list[Record]:
    found = [record for store in stores for record in store.find(selection, order, limit)]
    found.sort(key=lambda record: getattr(record, _SORT_KEYS[order]), reverse=order != "oldest")
    return found if limit < 0 else found[:limit]


class Memory:
    def __init__(self, workspace: Workspace, open_tracker: Callable[[], "Tracker"], view: View) -> None:
        self.view = view
        self.workspace = workspace
        self._open_tracker = open_tracker
        self.personal = Store(
            Database(locations.home() / locations.FILE_NAME, locations.make_folder), PERSONAL
        )
        # Per worktree, because each branch has its own notes; beside the index, because it is rebuildable.
        copies = Database(workspace.index_dir / "notes.db", workspace.ensure_generated, rebuildable=True)
        self.copies = Store(copies, COPIES)
        self._project: Store | None = None
        self._lock = threading.Lock()

    @property
    def tracker(self) -> "Tracker":
        return self._open_tracker()

    @property
    def project(self) -> Store:
        if self.view.space == GLOBAL:
            return self.personal
        file = locations.project_file(self.workspace)
        with self._lock:
            if self._project is None or self._project.database.file != file:
                self._close_project()
                prepare = locations.make_folder if self.workspace.is_git else self.workspace.ensure_generated
                store = Store(
                    Database(file, prepare),
                    locations.project_space(self.workspace)
                    if self.view.space == PROJECT
                    else f"space:{self.view.space}",
                )
                self._adopt_plain_memory(store)
                self._project = store
            return self._project

    def stores(self, *, personal: bool = False) -> list[Store]:
        """Where knowledge is, with the copies of Markdown notes brought up to date."""
        from palace.memory.markdown_notes import refresh_copies

        stores = [self.project]
        if self.view.space == PROJECT:
            refresh_copies(self)
            stores.append(self.copies)
        return list(dict.fromkeys([*stores, self.personal])) if personal else stores

    def store_of(self, record: Record) -> Store:
        return {PERSONAL: self.personal, COPIES: self.copies}.get(record.space) or self.project

    def get(self, record_id: str, *kinds: str, not_kinds: Collection[str] = ()) -> Record:
        """The record, which must be of one of these kinds if any are given."""
        wanted = " or ".join(kinds) or "record"
        # The file wins, so the copies come first.
        for store in sorted(self.stores(personal=True), key=lambda store: store is not self.copies):
            if (record := store.get(record_id.strip())) and record.kind not in not_kinds:
                if kinds and record.kind not in kinds:
                    raise PalaceError(f"{record.id} is of kind {record.kind}. Give the id of a {wanted}.")
                return record
        raise PalaceError(
            f"There is no {wanted} with the id {record_id[:80]!r}. Check the id, or look it up again."
        )

    def find(self, selection: Selection, order: Order = "newest", limit: int = -1) -> list[Record]:
        """In the project's records and its team notes."""
        return merged(self.stores(), selection, order, limit)

    def count(self, selection: Selection, at_most: int = -1) -> int:
        return sum(store.count(selection, at_most) for store in self.stores())

    def update(self, record: Record, *, anchors: Iterable[Link] | None = None, **changes: Any) -> Record:
        """Change a record wherever it is kept. `anchors` replaces its links to code."""
        store = self.store_of(record)
        old = store.links(sources=[record.id], relation=ABOUT)
        if store is self.copies:
            from palace.memory.markdown_notes import write_team_note

            return write_team_note(
                self, replace(record, **changes), old if anchors is None else list(anchors)
            )
        with store.transaction():
            for link in old if anchors is not None else ():
                store.unlink(link)
            for link in anchors or ():
                store.link(link)
            return store.update(record, **changes)

    def move(self, record: Record, target: Store, **changes: Any) -> Record:
        """Update a record, and take it to another store with its id and history if it isn't there."""
        source = self._database_store_of(record)
        if source is target:
            return source.update(record, **changes)
        # The target commits first, so a crash between the two leaves a copy and never a gap.
        with source.transaction(), target.transaction():
            target.require_writable(changes.get("path", record.path))
            moved = source.update(record, **changes | {"path": record.path, "name": record.name})
            links = [link for link in source.links(sources=[record.id]) if link.relation != ABOUT]
            moved = target.restore(replace(moved, **changes), links, source.revisions([record.id]))
            source.delete([record.id])
        return moved

    def delete(self, records: Sequence[Record]) -> None:
        """All or nothing."""
        homes = [self._database_store_of(record) for record in records]
        with ExitStack() as transactions:
            for store in dict.fromkeys(homes):
                transactions.enter_context(store.transaction())
                store.delete([r.id for r, home in zip(records, homes, strict=True) if home is store])

    def _database_store_of(self, record: Record) -> Store:
        if record.space == COPIES:
            raise PalaceError(
                f"{record.id} is the file {record.meta.get('source')}. Move or delete that instead."
            )
        return self.store_of(record)

    def close(self) -> None:
        self._close_project()
        self.personal.database.close()
        self.copies.database.close()

    def _close_project(self) -> None:
        if self._project:
            self._project.database.close()

    def _adopt_plain_memory(self, store: Store) -> None:
        """What was stored before the folder became a repository moves under git's directory."""
        plain = locations.plain_file(self.workspace)
        if plain != store.database.file and plain.exists() and plain.resolve() == plain:
            from palace.memory.transfer import move_over

            try:
                if locations.is_tracked(plain):
                    raise PalaceError("it came with the repository, so it isn't trusted. Delete it.")
                with closing(Database(plain, locations.make_folder)) as old:
                    move_over(Store(old, PROJECT), store)
            except PalaceError as error:
                self.workspace.warn(f"{plain} was not taken into memory: {error}")
