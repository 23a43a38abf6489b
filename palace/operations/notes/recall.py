"""Finding what has been learned."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from palace.errors import PalaceError
from palace.index.snapshot import Index
from palace.memory.markdown.copies import folder_rules
from palace.memory.memory import merged
from palace.memory.records import COPIES, RETIRED, Record, Selection, scope_key
from palace.memory.search import hybrid
from palace.memory.search.by_code import CodeSearch
from palace.memory.search.hybrid import Mode
from palace.memory.search.periods import Period, period_between, period_in
from palace.memory.storage.store import Store
from palace.operations.arguments import positive, query_of
from palace.operations.notes.anchored import DOUBT, KNOWLEDGE, ids_about, notes_about, notes_in_doubt, present
from palace.operations.notes.holders import by_holder, holder_of, recalled_stores
from palace.operations.notes.scopes import checked_scope, warn_if_missing
from palace.project import Project
from palace.retrieval.definitions import definitions_named
from palace.workspace.clock import timestamp
from palace_outputs.documents.notes import Notes, WholeNotes
from palace_scanners.terms import terms_of

MAX_COUNTED = 10_000
MAX_WORDINGS = 5
MAX_NAMED = 3
_SPELLED_AS_CODE = re.compile(r"\w[_./]\w|[a-z][A-Z]")
_ASKING_TERMS = frozenset(
    terms_of(
        "all anything everything new show list note learn learnt decide decision idea store save record "
        "remember find found happen made work"
    )
)
"""A query with only these and a time, such as "what did we learn today", asks for all notes of that time."""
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
    since: str | None = None,
    until: str | None = None,
    reads_time: bool = True,
) -> Notes:
    """The notes that best match a query, or the newest without one. A record's id as the query gives that
    record.

    The query may hold several wordings, split by `|`. With `reads_time`, words such as "today" in it limit
    the time, unless `since` or `until` does.
    """
    positive("limit", limit)
    given = period_between(since, until)
    text = query_of(query or "").text.strip()
    if _ID.fullmatch(text):
        holder = holder_of(project, text)
        return WholeNotes(records=present(holder, [holder.memory.get(text)]), remarks=[])
    selection = replace(
        KNOWLEDGE,
        kinds=[kind] if kind else (),
        statuses=[status] if status else (),
        live=status not in RETIRED,
    )
    selection = _within(project, selection, scope, scope_path)
    personal = not (scope or scope_path)
    which = " ".join(filter(None, (status, kind or "note")))
    nothing = f"There are no {which}s{'' if personal else ' in that scope'}"

    def answer(words: str, period: Period) -> Notes:
        during = replace(selection, created_since=period.since, created_before=period.before)
        if words.strip("*"):
            return _ranked(project, words, during, limit, mode, personal=personal)
        return _newest(project, during, limit, f"{nothing}{' from that time' if any(period) else ''}.")

    if any(given) or not reads_time or not (named := period_in(text)):
        return answer(text, given)
    period, phrase, rest = named
    has_subject = not _ASKING_TERMS.issuperset(terms_of(rest))
    found = answer(rest if has_subject else "", period)
    if found.records:
        found.remarks.append(f'Limited to what was stored "{phrase}".')
    elif has_subject:
        # The words may be part of the subject, as in "why the report shows yesterday".
        found = answer(text, given)
        found.remarks += [f'Nothing stored "{phrase}" matches, so these are from any time.'] * bool(
            found.records
        )
    return found


def _newest(project: Project, selection: Selection, limit: int, nothing: str) -> Notes:
    stores = _stores_for(project, selection)
    records = merged(stores, selection, "newest", limit)
    more = sum(s.count(selection, MAX_COUNTED) for s in stores) - limit if len(records) == limit else 0
    return Notes(
        records=sorted(present(project, records), key=lambda note: note.anchor in DOUBT),
        remarks=folder_rules(project.workspace, records) if records else [nothing],
        omitted={"records": more} if more else {},
    )


def _stores_for(project: Project, selection: Selection, *, personal: bool = False) -> list[Store]:
    """A clone has its own rooms, so a question about a scope is put only to the root."""
    if selection.scope and selection.scope != "file:":
        return project.memory.refreshed_stores(personal=personal)
    return recalled_stores(project, personal=personal)


def search_notes(project: Project, query: str, kinds: Sequence[str], limit: int, mode: Mode) -> Notes:
    if not (text := query_of(query).text.strip()):
        raise PalaceError("The query is empty. Say what you want to know.")
    return _ranked(project, text, replace(KNOWLEDGE, kinds=kinds), limit, mode)


def similar_notes(project: Project, record_id: str, kinds: Sequence[str], limit: int) -> Notes:
    record = holder_of(project, record_id).memory.get(record_id)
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
    stores = _stores_for(project, selection, personal=inherits)
    if mode == "meaning":
        found = hybrid.find(stores, text, selection, limit + bool(but), mode, but)
    else:
        sees_code = project.memory.sees_code
        code = CodeSearch(stores, _on_named_code(project, text) if sees_code else {}, reads_code=sees_code)
        wordings = [each for each in text.split("|", MAX_WORDINGS - 1) if each.strip()] or [text]
        found = hybrid.merged([hybrid.find(stores, w, selection, limit, mode, code=code) for w in wordings])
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


def _on_named_code(project: Project, text: str) -> dict[str, str]:
    """The notes on the files and symbols that a query spells out, each with its code's present names.

    This finds a note whose code has been moved or renamed. It never waits for a scan.
    """
    if not any(store.has_anchors() for store in project.memory.stores()) and not project.clones():
        return {}
    words = [word.strip(".") for word in re.findall(r"[\w./-]+", text)]
    names = [word for word in words if len(words) == 1 or _SPELLED_AS_CODE.search(word)][:MAX_NAMED]

    def places(index: Index) -> list[tuple[str, str]]:
        files = [(name, "") for name in names if name in index.catalog.by_path]
        defined = [each for name in names for each in definitions_named(index, name)[:MAX_NAMED]]
        return [*files, *((each.file.path, each.symbol.qualified) for each in defined)]

    return {
        note.id: f"{note.scope_path} {note.symbol}"
        for path, symbol in (names and project.index.last_scan(places)) or ()
        for note in notes_about(project, path, symbol)
    }


def mark_used(project: Project, records: list[Record]) -> None:
    """Record that these were used, which delays their decay. Each is written at most once a day."""
    today = timestamp()[:10]
    idle = [record for record in records if record.space != COPIES and record.used_at[:10] < today]
    held = by_holder(project, idle).items()
    for store in {holder.memory.store_of(record) for holder, own in held for record in own}:
        with suppress(PalaceError):  # a read-only folder can still be recalled from
            store.touch([record.id for record in idle], "used_at")
