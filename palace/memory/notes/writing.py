"""The rules for adding a note, and for one record superseding another.

Storing the same note twice gives the first one back, unless the second adds a detail. A superseded record is
retired but kept, and comes back into force when the last link that superseded it is removed.
"""

from typing import Any, NamedTuple

from palace.errors import PalaceError
from palace.memory.admission import admit, admit_text
from palace.memory.memory import Memory
from palace.memory.meta import NoteMeta
from palace.memory.notes.contradictions import neighbours
from palace.memory.records import NOTE_KINDS, PERSONAL, Link, Record, Selection

SUPERSEDES, SUPERSEDED = "supersedes", "superseded"
LINKABLE = (*NOTE_KINDS, "postmortem")
"""The kinds of record that can be linked, and so superseded."""
MAX_SAME_TEXT = 200
_FORMER_STATUS = "targetWas"
"""The key, in the details of a `supersedes` link, of the status that the superseded record had."""


class AddedNote(NamedTuple):
    record: Record
    existed: bool
    """True if an identical note was already stored. `record` is then that note."""
    duplicates: list[Record]
    """Other notes that seem to say the same in different words."""
    contradictions: list[Record]


def add_note(
    memory: Memory,
    note: Record,
    anchors: list[Link],
    *,
    kinds: list[str],
    confidence: float | None,
    supersedes: str | None,
    share: bool,
) -> AddedNote:
    """Store a note, as a team note's file if `share` is set, unless memory already holds the same note.

    A stored note can be the same only if it has one of `kinds` and, where the caller gave a `confidence`,
    that confidence.
    """
    admit(note)
    replaced_id = _supersedable(memory, supersedes, memory.shared.space).id if supersedes else None
    similar, contradicting = neighbours(memory, note)
    selection = Selection(kinds=kinds, live=True, scope="file:" if anchors else note.scope)
    stores = [store for store in memory.refreshed_stores() if store is memory.copies or not share]
    with memory.shared.transaction():
        identical = (
            other
            for store in stores
            for other in store.with_body(note.body, selection, MAX_SAME_TEXT)
            if other.id != replaced_id
            and confidence in (None, other.confidence)
            and _adds_nothing(memory, note, anchors, other)
        )
        existing = next(identical, None)
        stored = existing or (memory.write_team_note if share else memory.shared.add)(note, anchors)
        if replaced_id:
            add_link(memory, stored, SUPERSEDES, memory.get(replaced_id), "")
    duplicates, contradictions = (
        [other for other in found if other.id not in (replaced_id, stored.id)]
        for found in (similar, contradicting)
    )
    return AddedNote(stored, existing is not None, duplicates, contradictions)


def add_link(memory: Memory, source: Record, relation: str, target: Record, reason: str) -> None:
    """Link two records. The relation `supersedes` also retires the target."""
    if source.id == target.id:
        raise PalaceError(f"{source.id} can't be linked to itself. Give two different ids.")
    if relation == SUPERSEDES and not source.is_live:
        raise PalaceError(f"{source.id} is {source.status}, so it can't supersede. Give a record in force.")
    if relation == SUPERSEDES:
        target = _supersedable(memory, target.id, source.space)
    admit_text(reason)
    with memory.shared.transaction():
        earlier = memory.shared.links(sources=[source.id], target=target.id, relation=relation)
        detail = dict(earlier[0].detail) if earlier else {}
        if reason.strip():
            detail["reason"] = reason.strip()
        if relation == SUPERSEDES and target.is_live:
            _supersede(memory, source, target, detail | {_FORMER_STATUS: target.status})
        else:
            memory.shared.link(Link(source=source.id, relation=relation, target=target.id, detail=detail))


def remove_links(memory: Memory, links: list[Link], target: Record) -> bool:
    """Remove links that point to one record. Returns True if that brought the record back into force."""
    store = memory.shared
    with store.transaction():
        for link in links:
            store.unlink(link)
        undone = next((link for link in links if link.relation == SUPERSEDES), None)
        if not undone or target.status != SUPERSEDED or store.links(target=target.id, relation=SUPERSEDES):
            return False
        memory.update(target, status=undone.detail.get(_FORMER_STATUS, status_in_force(target)))
    return True


def status_in_force(record: Record) -> str:
    """The status that a retired record gets when it is brought back."""
    return "open" if record.kind == "postmortem" else "active"


def _supersedable(memory: Memory, record_id: str, by_space: str) -> Record:
    """Return the record with this id, if a record in `by_space` may supersede it."""
    record = memory.get(record_id, *LINKABLE)
    if record.space == PERSONAL != by_space:
        raise PalaceError(f"{record.id} is personal, and other projects use it. Link it as `contradicts`.")
    return record


def _supersede(memory: Memory, new: Record, old: Record, detail: dict[str, Any]) -> None:
    # The link comes first because it can be rolled back, and a change to a team note's file cannot.
    memory.shared.link(Link(source=new.id, relation=SUPERSEDES, target=old.id, detail=detail))
    memory.update(old, status=SUPERSEDED)


def _adds_nothing(memory: Memory, note: Record, anchors: list[Link], other: Record) -> bool:
    """Whether `other`, which has the same text, is about the same code and has every detail of `note`."""
    places = {(place.path, place.symbol) for _, place in memory.located(other)} if anchors else set()
    details = NoteMeta.revised(note, "symbol")  # the anchors stand for the symbol, however it was spelled
    return all((anchor.target, anchor.symbol) in places for anchor in anchors) and (
        details.items() <= other.meta.items()
    )
