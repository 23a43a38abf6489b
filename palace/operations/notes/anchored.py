"""Joins records with the code as it is now: where each note's code is, and which notes a file has."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from palace.errors import PalaceError
from palace.memory.anchors.anchor import Anchor, Location
from palace.memory.meta import NoteMeta
from palace.memory.paths import shared_path
from palace.memory.records import ABOUT, PERSONAL, UNRECALLED_KINDS, Link, Record, Selection
from palace.memory.storage.store import Store
from palace.operations.notes.holders import by_holder
from palace.project import Project
from palace.project.pending_anchors import started_anchor, warn_memory_unavailable
from palace_outputs.documents.notes import Note
from palace_outputs.phrases import code_address

MAX_PER_PLACE = 25
"""The most notes that are read for one file or scope. No budget shows more, so the rest are only counted."""
MAX_COUNTED = 1000
INHERITED_KINDS = ("learning", "decision")
MAX_LINKS_PER_FILE = 2000
MAX_FORMER_PLACES = 40
MAX_REVIEWED = 5000
"""A review of all memory looks at this many of the newest anchors."""
DOUBT = {"changed": 0.5, "gone": 0.25}
"""The factor by which a note's rank falls when its code has changed or gone."""
KNOWLEDGE = Selection(live=True, not_kinds=UNRECALLED_KINDS)

_SEVERITY = ("none", "current", "changed", "gone")
_KIND_ORDER = {"postmortem": 0, "decision": 1, "learning": 1}


def about(project: Project, record_id: str, path: str, symbol: str = "", line: int = 0) -> Link:
    """Make a link from a record to a file or a symbol as it is now."""
    relative = shared_path(project.workspace, path)
    if not relative or project.is_folder(relative):
        raise PalaceError(f"{path} is a folder. Name a file, or use the scope `room`.")
    return project.memory.tracker.capture(relative, symbol, line).to_link(record_id)


def reanchored(project: Project, record: Record) -> list[Link]:
    """The record's anchors, captured again from today's code. Only a postmortem may be about code that is
    gone.
    """
    places = project.memory.located(record)
    gone = next((place for _, place in places if place.state == "gone"), None)
    if gone and record.kind != "postmortem":
        raise PalaceError(
            f"{record.id} is about {code_address(gone.path, gone.symbol)}, which is gone, "
            "so it was left as it is. Move it with `palace notes move`, or store it on other code "
            f"with supersedes {record.id}. Otherwise retire it."
        )
    return [
        link if place.state == "gone" else about(project, record.id, place.path, place.symbol)
        for link, place in places
    ]


def room_of(project: Project, path: str) -> str:
    return project.index.floor_plan().room_of(path)


def present(project: Project, records: Sequence[Record]) -> list[Note]:
    """Turn records into the notes that answers show, each with the current state of its code."""
    notes = {
        id(record): note
        for holder, own in by_holder(project, records).items()
        for record, note in zip(own, _presented(holder, own), strict=True)
    }
    return [notes[id(record)] for record in records]


def _presented(project: Project, records: Sequence[Record]) -> list[Note]:
    places: dict[tuple[str, str], list[Location]] = {}
    for store in {project.memory.store_of(record) for record in records}:
        ids = [record.id for record in records if record.space == store.space]
        for link in store.links(sources=ids, relation=ABOUT):
            places.setdefault((store.space, link.source), []).append(_locate(project, link, store))
    return [_note(project, record, places.get((record.space, record.id), [])) for record in records]


def notes_about(project: Project, path: str, symbol: str = "") -> list[Note]:
    return counted_notes_about(project, path, symbol)[0]


def counted_notes_about(project: Project, path: str, symbol: str = "") -> tuple[list[Note], int]:
    """The best live notes on a file, or on one symbol and its file, and how many more there are."""
    clone = project.clone_holding(path)
    notes, unread = counted_notes_about(clone, path.removeprefix(clone.prefix), symbol) if clone else ([], 0)
    for store in project.memory.refreshed_stores():
        links = _links_to(project, store, path, brief=True)
        ids = {link.source for link in links}
        records = {
            r.id: r
            for r in _most_important(store, ids, {k.source for k in links if symbol and k.symbol == symbol})
        }
        unread += store.count(_among(ids)) - len(records) if len(ids) > MAX_PER_PLACE and not symbol else 0
        here: dict[str, list[Location]] = {}
        for link in store.links(sources=records, relation=ABOUT) if records else ():
            place = _locate(project, link, store)
            if place.path == path and _concerns(place.symbol, symbol):
                here.setdefault(link.source, []).append(place)
        notes += [_note(project, records[record_id], places) for record_id, places in here.items()]
    return by_importance(notes), unread


def ids_about(project: Project, path: str) -> set[str]:
    """Every record, retired or not, whose code is now in a file."""
    links = (link for store in project.memory.refreshed_stores() for link in _links_to(project, store, path))
    ids = {link.source for link in links if _locate(project, link).path == path}
    clone = project.clone_holding(path)
    return ids | ids_about(clone, path.removeprefix(clone.prefix)) if clone else ids


def notes_in_doubt(project: Project, paths: Collection[str] | None = None) -> list[Note]:
    """Live notes whose code has changed or gone; with `paths`, those that are or were about these files."""
    notes = []
    for clone in project.clones():
        inside = [path.removeprefix(clone.prefix) for path in paths or () if path.startswith(clone.prefix)]
        notes += notes_in_doubt(clone, None if paths is None else inside)
    for store in project.memory.refreshed_stores():
        links = [link for path in paths or () for link in _links_to(project, store, path)]
        if paths is None:
            links = store.links(relation=ABOUT, limit=MAX_REVIEWED)
        doubted: dict[str, list[Location]] = {}
        for link in links:
            place = _locate(project, link, store)
            if place.state in DOUBT and (paths is None or link.target in paths or place.path in paths):
                doubted.setdefault(link.source, []).append(place)
        # A postmortem is history: it stays true when the code is mended.
        notes += [
            _note(project, r, doubted[r.id]) for r in store.find(_among(doubted)) if r.kind != "postmortem"
        ]
    return by_importance(notes)


def by_importance(notes: Iterable[Note]) -> list[Note]:
    newest_first = sorted(notes, key=lambda note: note.created_at, reverse=True)
    return sorted(
        newest_first, key=lambda n: (_KIND_ORDER.get(n.kind, 2), -n.confidence * DOUBT.get(n.anchor, 1))
    )


@contextmanager
def memory_optional(project: Project) -> Iterator[None]:
    """Turn a failure to read memory into a warning, so that an answer about code is still given."""
    try:
        yield
    except PalaceError as error:
        warn_memory_unavailable(project.workspace, error)


def _among(ids: Collection[str], *kinds: str) -> Selection:
    return Selection(ids=ids, kinds=kinds, live=True, not_kinds=UNRECALLED_KINDS)


def _most_important(store: Store, ids: set[str], favoured: set[str]) -> list[Record]:
    groups = [_among(ids)] if ids else []
    if len(ids) > MAX_PER_PLACE:
        groups += [_among(ids, "postmortem"), _among(favoured)]
    return [record for selection in groups for record in store.find(selection, "confidence", MAX_PER_PLACE)]


def _links_to(project: Project, store: Store, path: str, *, brief: bool = False) -> list[Link]:
    places: list[tuple[str, str | None]] = [(path, None), *_former_places(project, store, path)]
    return [
        link
        for target, name in places
        for link in store.links(
            target=target, symbol=name, relation=ABOUT, limit=MAX_LINKS_PER_FILE, brief=brief
        )
    ]


def _former_places(project: Project, store: Store, path: str) -> list[tuple[str, str]]:
    """The old paths and symbols of anchors whose code has since moved into this file."""
    if not store.has_anchors():
        return []
    places = store.places_with_clues(project.memory.tracker.clues_in(path), path, MAX_FORMER_PLACES)
    newest = (store.links(target=target, symbol=name, relation=ABOUT, limit=1) for target, name in places)
    return [
        (link.target, link.symbol)
        for found in newest
        for link in found
        if _locate(project, link).path == path
    ]


def _concerns(anchored: str, asked: str) -> bool:
    """Whether a note on one symbol concerns another.

    A note on a class concerns its methods, and the reverse.
    """
    inner, outer = sorted((f"{anchored}.", f"{asked}."), key=len, reverse=True)
    return not anchored or not asked or inner.startswith(outer)


def _locate(project: Project, link: Link, store: Store | None = None) -> Location:
    anchor = started_anchor(project.memory, link, store) if store else Anchor.from_link(link)
    return project.memory.tracker.locate(anchor)


def _from_root(project: Project, place: Location) -> Location:
    """A place as the root's caller may see it."""
    change = "" if project.is_hidden_by_root(place.path) else place.change
    return Location(place.state, project.prefix + place.path, place.symbol, place.line, change)


def _note(project: Project, record: Record, places: list[Location]) -> Note:
    places = [_from_root(project, place) for place in places]
    place = max(places, key=lambda place: _SEVERITY.index(place.state), default=None)
    scope, _, scope_path = record.scope.partition(":")
    if project.prefix:
        # To the root, a note on all of a clone, or on one of its rooms, is about that folder.
        scope, scope_path = "room", project.prefix.rstrip("/")
    files = sorted({each.path for each in places})
    change = place.change if place else ""
    if record.kind == "postmortem":
        # A postmortem is history, so it says which of its files have changed since, and not how.
        changed_files = sorted(each.path for each in places if each.state in DOUBT)
        change = ", ".join(changed_files) if len(files) > 1 else ""
    meta = NoteMeta.of(record)
    return Note(
        id=record.id,
        kind=record.kind,
        content=record.body,
        confidence=round(record.confidence, 3),
        status=record.status,
        anchor=place.state if place else "none",
        scope="corridor" if record.space == PERSONAL else "file" if place else scope,
        scope_path=place.path if place else scope_path,
        symbol=place.symbol if place else "",
        line=place.line if place and place.symbol else 0,
        files=files if len(files) > 1 else [],
        change=change,
        outcome=meta.outcome,
        outcome_notes=meta.outcome_notes or meta.outcome_note,
        rationale=meta.rationale,
        tags=meta.tags,
        source=meta.source and os.path.join(project.prefix, meta.source),
        created_at=record.created_at[:19] + "Z",
    )


def scope_notes(project: Project, stores: list[Store], scope: str | None) -> tuple[list[Note], int]:
    """A scope's most trusted notes that are not tied to code, and how many more there are."""
    selection = replace(KNOWLEDGE, scope=scope, kinds=INHERITED_KINDS)
    records = [record for store in stores for record in store.find(selection, "confidence", MAX_PER_PLACE)]
    total = (
        sum(store.count(selection, MAX_COUNTED) for store in stores)
        if len(records) >= MAX_PER_PLACE
        else len(records)
    )
    notes = [note for note in present(project, records) if note.scope != "file"]
    return by_importance(notes), total - len(records)
