"""Memory as Memory Engine's single tree.

`~` is personal memory, and every other path is in the shared store.
"""

import hashlib
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

from palace.errors import PalaceError
from palace.memory.notes.classification import classify
from palace.memory.records import NOTE_KINDS, PERSONAL, UNSEARCHED_KINDS, Record, Selection
from palace.memory.search.tree_patterns import labels_of
from palace.memory.storage.store import ChangedMeanwhileError, Store
from palace.memory.wings import PLAIN, kind_in
from palace.project import Project

HOME = "~"
MEMORIES = Selection(live=True, not_kinds=UNSEARCHED_KINDS)
_COPIED = ("name", "meta", "status", "scope", "confidence", "valid_from", "valid_to", "author")
OnConflict = Literal["error", "replace", "ignore"]


def tree_labels(space: str, path: str) -> list[str]:
    labels = [label for label in path.split("/") if label]
    return [HOME, *labels] if space == PERSONAL else labels


def written(labels: list[str]) -> str:
    return ("" if labels[:1] == [HOME] else "/") + "/".join(labels)


def version_hash(record: Record) -> str:
    return hashlib.sha256(
        f"{record.id} {record.version} {record.created_at} {record.body}".encode()
    ).hexdigest()[:32]


class Trees:
    def __init__(self, project: Project) -> None:
        self._memory = project.memory

    def under(self, labels: list[str]) -> tuple[list[Store], Selection]:
        """The stores and the selection that cover a subtree. The root includes personal memory."""
        store, path = self._place(labels)
        stores = [store] if labels[:1] == [HOME] else self._memory.refreshed_stores(personal=not labels)
        return stores, replace(MEMORIES, under=path if path != "/" else None)

    def get(self, record_id: str) -> Record:
        return self._memory.get(record_id, not_kinds=MEMORIES.not_kinds)

    def at(self, full_path: str) -> Record:
        *labels, name = labels_of(full_path) or [""]
        store, path = self._place(labels)
        for record in store.find(replace(MEMORIES, path=path, name=name)):
            return record
        raise PalaceError(f"There is no memory at {full_path[:200]!r}. A path is a tree, a slash and a name.")

    def create(self, tree: str, content: str, on_conflict: OnConflict, **fields: Any) -> Record:
        store, path = self._place(labels_of(tree))
        _check(content, fields["name"])
        given = fields["meta"].get("type")
        kind = PLAIN if store.space == PERSONAL else given if given in NOTE_KINDS else classify(content)
        with store.transaction():
            store.require_writable(path)
            taken = store.find(Selection(path=path, name=fields["name"])) if fields["name"] else []
            if not taken:
                return store.add(Record.new(kind, path, content, **fields))
            if on_conflict == "error" or taken[0].kind in UNSEARCHED_KINDS:
                raise PalaceError(
                    f"{tree} has a memory called {fields['name']} already ({taken[0].id}). "
                    "Update it, or set on_conflict to replace or ignore."
                )
            if on_conflict == "ignore":
                return taken[0]
            return store.update(taken[0], body=content, kind=kind, status="active", **fields)

    def update(self, record_id: str, seen: str, tree: str | None, **changes: Any) -> Record:
        record = self.get(record_id)
        if seen != version_hash(record):
            raise ChangedMeanwhileError(
                f"Conflict: {record.id} has changed since that version_hash. Get it again, and retry."
            )
        _check(changes.get("body", record.body), changes.get("name"))
        if tree is None or labels_of(tree) == tree_labels(record.space, record.path):
            _require_free(self._memory.store_of(record), record.path, changes.get("name"), [record.id])
            return self._memory.update(record, **changes) if changes else record
        store, path = self._place(labels_of(tree))
        _require_free(store, path, changes.get("name", record.name), [record.id])
        return self._memory.move(record, store, path=path, kind=kind_in(store, record), **changes)

    def delete_tree(self, tree: str, *, dry_run: bool) -> int:
        records = self._subtree(labels_of(tree))
        if not dry_run:
            self._memory.delete(records)
        return len(records)

    def transplant(self, source: str, destination: str, *, copy: bool, dry_run: bool) -> int:
        """Move or copy a subtree, all or nothing."""
        old, new = labels_of(source), labels_of(destination)
        if new[: len(old)] == old and (not copy or new == old):
            raise PalaceError(f"{destination} is {source} or lies inside it. Choose another destination.")
        target, _ = self._place(new)
        changed = [] if dry_run else [target] if copy else [self._place(old)[0], target]
        # The target commits first, so a crash in between leaves the records in both stores, not in neither.
        with self._memory.transactions(changed):
            # Shallow records move first, because a subtree that moves up may need the paths that its parents
            # leave.
            records = sorted(self._subtree(old), key=lambda record: record.path.count("/"))
            leaving = set() if copy else {record.id for record in records}
            for record in records:
                _, path = self._place([*new, *tree_labels(record.space, record.path)[len(old) :]])
                _require_free(target, path, record.name, leaving)
                if dry_run:
                    continue
                kind = kind_in(target, record)
                if copy:
                    target.add(
                        Record.new(kind, path, record.body, **{f: getattr(record, f) for f in _COPIED})
                    )
                else:
                    self._memory.move(record, target, path=path, kind=kind)
        return len(records)

    def nodes(self, tree: str, levels: int | None) -> dict[str, int]:
        """Each path below a tree, with the number of memories in and under it."""
        top = labels_of(tree)
        stores, selection = self.under(top)
        counts: Counter[str] = Counter()
        for store in stores:
            for path, count in store.tally("path", selection).items():
                labels = tree_labels(store.space, path)
                deepest = len(labels) if levels is None else min(len(labels), len(top) + levels)
                for depth in range(max(1, len(top)), deepest + 1):
                    counts[written(labels[:depth])] += count
        return dict(sorted(counts.items()))

    def _subtree(self, labels: list[str]) -> list[Record]:
        if not labels:
            raise PalaceError("That is the whole of memory. Name a tree, such as /share/drafts.")
        stores, selection = self.under(labels)
        return [record for store in stores for record in store.find(selection, "oldest")]

    def _place(self, labels: list[str]) -> tuple[Store, str]:
        if labels[:1] == [HOME]:
            return self._memory.personal, "/" + "/".join(labels[1:])
        return self._memory.shared, "/" + "/".join(labels)


def _require_free(store: Store, path: str, name: str | None, leaving: Collection[str]) -> None:
    for holder in store.find(Selection(path=path, name=name)) if name else ():
        if holder.id not in leaving:
            place = written([*tree_labels(holder.space, path), str(name)])
            raise PalaceError(
                f"{place} exists already ({holder.id}). Nothing was changed: rename one of them."
            )


def _check(content: str, name: str | None) -> None:
    if not content.strip():
        raise PalaceError("The content is empty. Say what is to be remembered.")
    if name is not None and labels_of(name) != [name]:
        raise PalaceError(f"{name[:200]!r} can't be a name. Use one label, with no slash.")
