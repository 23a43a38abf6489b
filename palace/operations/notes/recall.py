"""Finding what has been learned."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from palace.errors import PalaceError
from palace.memory.markdown.copies import folder_rules
from palace.memory.records import COPIES, RETIRED, Record, Selection, scope_key
from palace.memory.search import hybrid
from palace.memory.search.hybrid import Mode
from palace.operations.arguments import positive, query_of
from palace.operations.notes.anchored import DOUBT, KNOWLEDGE, ids_about, notes_in_doubt, present
from palace.operations.notes.scopes import checked_scope, warn_if_missing
from palace.project import Project
from palace.workspace.clock import timestamp
from palace_outputs.documents.notes import Notes, WholeNotes

MAX_COUNTED = 10_000
_ID = re.compile(r"[a-z]_[0-9a-f]{12}")


def recall(
    project: Project,
    query: str | None = None,
    *,
    kind: str | None = None,
    scope: str | None = None,
    scope_path: str | None = None,
    status: str | None = None,
    limit: int = 10,
    mode: Mode = "hybrid",
) -> Notes:
    """The notes that best match a query, or the newest without one. A record's id as the query gives that
    record.
    """
    positive("limit", limit)
    text = query_of(query or "").text.strip()
    if _ID.fullmatch(text):
        return WholeNotes(records=present(project, [project.memory.get(text)]), remarks=[])
    selection = replace(
        KNOWLEDGE,
        kinds=[kind] if kind else (),
        statuses=[status] if status else (),
        live=status not in RETIRED,
    )
    selection = _within(project, selection, scope, scope_path)
    if text.strip("*"):
        return _ranked(project, text, selection, limit, mode, personal=not (scope or scope_path))
    records = project.memory.find(selection, "newest", limit)
    more = project.memory.count(selection, MAX_COUNTED) - len(records) if len(records) == limit else 0
    which = " ".join(filter(None, (status, kind or "note")))
    nothing = f"There are no {which}s{' in that scope' if scope or scope_path else ''}."
    return Notes(
        records=sorted(present(project, records), key=lambda note: note.anchor in DOUBT),
        remarks=folder_rules(project.workspace, records) if records else [nothing],
        omitted={"records": more} if more else {},
    )


def search_notes(project: Project, query: str, kinds: Sequence[str], limit: int, mode: Mode) -> Notes:
    if not (text := query_of(query).text.strip()):
        raise PalaceError("The query is empty. Say what you want to know.")
    return _ranked(project, text, replace(KNOWLEDGE, kinds=kinds), limit, mode)


def similar_notes(project: Project, record_id: str, kinds: Sequence[str], limit: int) -> Notes:
    record = project.memory.get(record_id)
    return _ranked(project, record.body, replace(KNOWLEDGE, kinds=kinds), limit, "meaning", but=record.id)


def review_queue(project: Project) -> Notes:
    """Every note whose code has changed or gone."""
    notes = notes_in_doubt(project)
    return Notes(records=notes, remarks=[] if notes else ["No note is in doubt."])


def _within(project: Project, selection: Selection, scope: str | None, scope_path: str | None) -> Selection:
    if not scope and not scope_path:
        return selection
    level, place = checked_scope(project, scope, scope_path)
    if level == "file" and place:
        warn_if_missing(project, place)
        # By anchor, not by the stored path, so that notes follow a file that moved.
        return replace(selection, ids=ids_about(project, place))
    return replace(selection, scope=scope_key(level, place) if place or level == "palace" else f"{level}:")


def _ranked(
    project: Project,
    text: str,
    selection: Selection,
    limit: int,
    mode: Mode,
    *,
    personal: bool = True,
    but: str = "",
) -> Notes:
    inherits = personal and project.workspace.config.scope.inherit_from_corridor
    found = hybrid.find(
        project.memory.refreshed_stores(personal=inherits), text, selection, limit + bool(but), mode, but
    )
    near = found.hits[: 2 * limit]
    weighed = [
        (hit.score * (0.8 + 0.2 * note.confidence) * DOUBT.get(note.anchor, 1) ** 0.5, hit.record, note)
        for hit, note in zip(near, present(project, [hit.record for hit in near]), strict=True)
    ]
    best = sorted(weighed, key=lambda item: -item[0])[:limit]
    records, more = [record for _, record, _ in best], len(found.hits) - len(best)
    mark_used(project, records)
    return Notes(
        records=[note for _, _, note in best],
        remarks=folder_rules(project.workspace, records),
        caveat=found.caveat,
        omitted={"records": more} if more else {},
    )


def mark_used(project: Project, records: list[Record]) -> None:
    """Record that these were used, which delays their decay. Each is written at most once a day."""
    today = timestamp()[:10]
    idle = [record for record in records if record.space != COPIES and record.used_at[:10] < today]
    for store in {project.memory.store_of(record) for record in idle}:
        with suppress(PalaceError):  # a read-only folder can still be recalled from
            store.touch([record.id for record in idle], "used_at")
