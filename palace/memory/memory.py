"""The three stores that a checkout sees: the shared one, the personal one, and copies of Markdown files."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any

from msgspec.structs import replace

from palace.errors import PalaceError
from palace.memory.access import CODE, PERSONAL_SPACE, Access, Right, View
from palace.memory.anchors.anchor import Anchor, Location
from palace.memory.anchors.tracker import BlindTracker, Tracker
from palace.memory.markdown.copies import refresh_copies, write_team_note
from palace.memory.markdown.team_notes import Mirror
from palace.memory.meta import NoteMeta
from palace.memory.records import ABOUT, COPIES, NOTES_PATH, PERSONAL, PROJECT, Link, Order, Record, Selection
from palace.memory.storage.databases import Databases
from palace.memory.storage.sqlite import SqliteDatabase
from palace.memory.storage.store import Store
from palace.workspace.git.command import head_commit
from palace.workspace.workspace import Workspace

_SORT_KEYS = {
    "newest": "created_at",
    "oldest": "created_at",
    "updated": "updated_at",
    "confidence": "confidence",
}


def merged(stores: Sequence[Store], selection: Selection, order: Order, limit: int = -1) -> list[Record]:
    """Find records in several stores, and return them as one sorted list."""
    found = [record for store in stores for record in store.find(selection, order, limit)]
    found.sort(key=lambda record: getattr(record, _SORT_KEYS[order]), reverse=order != "oldest")
    return found if limit < 0 else found[:limit]


class Memory:
    """One caller's access to the stores. It is cheap to make, so a server makes one for each request."""

    def __init__(
        self,
        workspace: Workspace,
        databases: Databases,
        tracker: Tracker,
        view: View,
    ) -> None:
        self.workspace, self.view = workspace, view
        self._databases, self._tracker = databases, tracker
        self._shared: Store | None = None

    @cached_property
    def tracker(self) -> Tracker:
        """Makes and locates anchors. For a principal who may not read the code, it reveals nothing."""
        if not self.sees_code:
            return BlindTracker()
        if self.view.principal:
            commit = (head_commit(self.workspace) or "none")[:12]
            self.workspace.warn(f"Anchors are judged against the server's checkout, at commit {commit}.")
        return self._tracker

    @property
    def sees_code(self) -> bool:
        return self.may_read(CODE, self.view.code_space)

    @property
    def shared(self) -> Store:
        """The store of the view's space, which is normally the project's and is shared by all
        its worktrees.
        """
        if self.view.space == PERSONAL_SPACE:
            return self.personal
        database = self._databases.shared
        if self._shared is None or self._shared.database is not database:
            self._shared = self._databases.store_for(self.view)
        return self._shared

    @cached_property
    def personal(self) -> Store:
        """The caller's own store, across projects. A principal's is kept in the shared database."""
        if not (who := self.view.principal):
            return Store(self._databases.personal, PERSONAL)
        access = Access({}, prefix="~") if who.is_service else None
        return Store(self._databases.shared, PERSONAL, key=f"home:{who.name}", access=access, actor=who.name)

    @cached_property
    def copies(self) -> Store:
        """The rebuildable store of copies of team notes and linked folders.

        Principals may read the team notes, but not the folders that the server's user has linked.
        """
        access = Access({NOTES_PATH: "read"} if self.may_read(NOTES_PATH) else {})
        return Store(self._databases.copies, COPIES, access=access if self.view.principal else None)

    def may_read(self, path: str, *spaces: str) -> bool:
        """Whether the caller may read a path, in the project's space or in one of `spaces`."""
        who, key_of = self.view.principal, self._databases.key_of
        return not who or any(who.access_to(key_of(s)).allows(path, "read") for s in (PROJECT, *spaces))

    def rights(self) -> dict[str, Right]:
        """The caller's right on each subtree. `~` stands for personal memory."""
        shared: Mapping[str, Right] = self.shared.access.grants if self.shared.access else {"/": "owner"}
        return {**shared} if self.personal.access else {**shared, "~": "owner"}

    def stores(self, *, personal: bool = False) -> list[Store]:
        """The stores that this view searches. This does no work, so the copies may be out of date."""
        stores = [self.shared, self.copies] if self.view.space == PROJECT else [self.shared]
        return list(dict.fromkeys([*stores, self.personal])) if personal else stores

    def refreshed_stores(self, *, personal: bool = False) -> list[Store]:
        """Call `refresh_copies`, then return `stores`. Use this before answering a question from memory."""
        stores = self.stores(personal=personal)
        if self.copies in stores:
            self.refresh_copies()
        return stores

    def refresh_copies(self, *, thorough: bool = False) -> None:
        """Copy the Markdown files that have changed into the `copies` store, whatever the caller's rights."""
        refresh_copies(self._mirror, thorough=thorough, quiet=self.view.principal is not None)

    def write_team_note(self, record: Record, anchors: list[Link]) -> Record:
        """Create or rewrite a note's file in .palace/notes, and return the searchable copy of it."""
        if self.view.principal:
            raise PalaceError(
                "A team note is a file in git, which this server can't commit. Change it in your clone."
            )
        return write_team_note(self._mirror, record, anchors)

    def located(self, record: Record) -> list[tuple[Link, Location]]:
        """The record's anchors, each with where its code is now."""
        links = self.store_of(record).links(sources=[record.id], relation=ABOUT)
        return [(link, self.tracker.locate(Anchor.from_link(link))) for link in links]

    def store_of(self, record: Record) -> Store:
        if record.space == PERSONAL:
            return self.personal
        return self.copies if record.space == COPIES else self.shared

    def get(self, record_id: str, *kinds: str, not_kinds: Collection[str] = ()) -> Record:
        """The record, which must be of one of these kinds if any are given."""
        expected = " or ".join(kinds) or "record"
        # If a Markdown file and a database record have the same id, the file is the one that counts.
        for store in sorted(self.refreshed_stores(personal=True), key=lambda store: store is not self.copies):
            if (record := store.get(record_id.strip())) and record.kind not in not_kinds:
                if kinds and record.kind not in kinds:
                    raise PalaceError(f"{record.id} is of kind {record.kind}. Give the id of a {expected}.")
                return record
        raise PalaceError(
            f"There is no {expected} with the id {record_id[:80]!r}. Check the id, or look it up again."
        )

    def find(self, selection: Selection, order: Order = "newest", limit: int = -1) -> list[Record]:
        """Find records in the shared store and in the Markdown copies, which are refreshed first."""
        return merged(self.refreshed_stores(), selection, order, limit)

    def count(self, selection: Selection, at_most: int = -1) -> int:
        return sum(store.count(selection, at_most) for store in self.refreshed_stores())

    def update(self, record: Record, *, anchors: Iterable[Link] | None = None, **changes: Any) -> Record:
        """Change a record wherever it is kept. `anchors` replaces its links to code."""
        store = self.store_of(record)
        old = store.links(sources=[record.id], relation=ABOUT)
        if store is self.copies:
            return self.write_team_note(replace(record, **changes), old if anchors is None else list(anchors))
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
        # The target commits first, so a crash in between leaves the record in both stores, not in neither.
        with self.transactions([source, target]):
            target.require_writable(changes.get("path", record.path))
            moved = source.update(record, **changes | {"path": record.path, "name": record.name})
            links = [link for link in source.links(sources=[record.id]) if link.relation != ABOUT]
            moved = target.restore(replace(moved, **changes), links, source.revisions([record.id]))
            source.delete([record.id])
        return moved

    def delete(self, records: Sequence[Record]) -> None:
        """All or nothing."""
        stores = [self._database_store_of(record) for record in records]
        with self.transactions(stores):
            for store in dict.fromkeys(stores):
                store.delete([r.id for r, own in zip(records, stores, strict=True) if own is store])

    @contextmanager
    def transactions(self, stores: Iterable[Store]) -> Iterator[None]:
        """Hold a transaction on each store. They commit in reverse order.

        The shared store's lock is always taken first, because two callers could otherwise deadlock.
        """
        stores = list(dict.fromkeys(stores))
        with ExitStack() as held:
            if len(stores) > 1:
                if self.shared.database is self.personal.database:  # they commit as one
                    held.enter_context(self.shared.transaction())
                elif isinstance(self.shared.database, SqliteDatabase):
                    held.enter_context(self.shared.database.lock)
            for store in stores:
                held.enter_context(store.transaction())
            yield

    @property
    def _mirror(self) -> Mirror:
        return Mirror(self.workspace, self.copies.unrestricted(), self._tracker)

    def _database_store_of(self, record: Record) -> Store:
        if record.space == COPIES:
            raise PalaceError(
                f"{record.id} is the file {NoteMeta.of(record).source}. Move or delete that instead."
            )
        return self.store_of(record)
