"""Merges records from an export or another database into a store, without losing what either side knew."""

from collections import defaultdict
from dataclasses import dataclass, field

from msgspec.structs import replace

from palace.memory.records import ABOUT, PROJECT, Link, Record, Selection
from palace.memory.storage.sqlite import SqliteDatabase
from palace.memory.storage.store import Store


@dataclass
class Contents:
    """Everything in one space, oldest first."""

    records: list[Record] = field(default_factory=list)
    revisions: list[Record] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)


@dataclass
class MergeResult:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    kept: list[str] = field(default_factory=list)
    """The ids of records that differ, where the store's version was kept because it is not older."""
    renamed: list[str] = field(default_factory=list)
    """The ids of records whose name was taken, and which had their id added to the name."""


def contents_of(store: Store) -> Contents:
    with store.transaction(write=False):
        records = store.find(order="oldest")
        return Contents(records, store.revisions([record.id for record in records]), store.links()[::-1])


def merge(contents: Contents, store: Store, outcome: MergeResult) -> None:
    """Merge in one transaction, counting into `outcome`. Merging the same contents again changes nothing."""
    histories = defaultdict(list)
    for revision in contents.revisions:
        histories[revision.id].append(revision)
    with store.transaction():
        ours = {r.id: r for r in store.find(Selection(ids=[record.id for record in contents.records]))}
        for offered in contents.records:
            record, existing = _with_free_name(offered, store), ours.get(offered.id)
            if existing and _substance(existing) == _substance(record):
                outcome.unchanged += 1
                continue
            if existing and (existing.updated_at, existing.version) >= (record.updated_at, record.version):
                outcome.kept.append(record.id)
                continue
            if existing:
                _supplant(existing, record, histories[record.id], store)
                outcome.updated += 1
            else:
                store.restore(record, revisions=histories[record.id])
                outcome.added += 1
            if record.name != offered.name:
                outcome.renamed.append(record.id)
        _add_links(contents.links, store, set(outcome.kept))


def move_over(old: SqliteDatabase, new: Store) -> None:
    """Merge a whole database into another, then delete its file. Nobody can write to it in between."""
    with old.transaction():
        merge(contents_of(Store(old, PROJECT)), new, MergeResult())
        for (key,) in old.rows("SELECT DISTINCT space FROM records WHERE space != ?", [PROJECT]):
            merge(contents_of(Store(old, key)), Store(new.database, key), MergeResult())
        old.remove_files()


def _substance(record: Record) -> Record:
    return replace(record, space="", version=0, used_at="")


def _with_free_name(record: Record, store: Store) -> Record:
    holders = store.find(Selection(path=record.path, name=record.name)) if record.name is not None else []
    taken = any(holder.id != record.id for holder in holders)
    return replace(record, name=f"{record.name}-{record.id}") if taken else record


def _supplant(existing: Record, record: Record, its_revisions: list[Record], store: Store) -> None:
    """Replace a record with a newer one. Both sides may have a version 2, so the histories are renumbered."""
    history = [*store.revisions([existing.id]), existing]
    known = [_substance(revision) for revision in history]
    history += [revision for revision in its_revisions if _substance(revision) not in known]
    history.sort(key=lambda revision: revision.updated_at)
    links = [link for link in store.links(sources=[existing.id]) if link.relation != ABOUT]
    store.delete([existing.id])
    store.restore(
        replace(record, version=max(record.version, len(history) + 1)),
        links,
        [replace(revision, version=number) for number, revision in enumerate(history, 1)],
    )


def _add_links(links: list[Link], store: Store, kept: set[str]) -> None:
    ours = store.links(sources={link.source for link in links})
    present = {(link.source, link.relation, link.target, link.symbol) for link in ours}
    # Our anchors may have followed the code since, and the old ones mustn't come back beside them.
    anchored = kept | {link.source for link in ours if link.relation == ABOUT}
    for link in links:
        is_settled = link.relation == ABOUT and link.source in anchored
        if not is_settled and (link.source, link.relation, link.target, link.symbol) not in present:
            store.link(link)
