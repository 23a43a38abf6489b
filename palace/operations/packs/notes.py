"""The notes that travel with a pack: those on its files and rooms, and those that match its goal."""

import sys
from collections.abc import Iterator
from dataclasses import replace as with_fields

import msgspec
from msgspec.structs import replace

from palace.index.snapshot import Index
from palace.memory.records import scope_key
from palace.memory.search.keywords import search
from palace.operations.code.shown_guidance import guidance_for
from palace.operations.notes.anchored import (
    DOUBT,
    KNOWLEDGE,
    counted_notes_about,
    memory_optional,
    present,
    scope_notes,
)
from palace.operations.notes.holders import recalled_stores
from palace.operations.notes.relevance import concerns_task
from palace.project import Project
from palace.retrieval.query import Query
from palace_outputs.documents.code.pack import ContextPack, PackedNote
from palace_outputs.documents.notes import Note
from palace_outputs.tokens import estimate_tokens
from palace_scanners.summaries import shorten

NOTE_SHARE = 0.25
"""The most of a pack's budget that notes may take."""
SHORT_NOTE_CHARACTERS = 700
"""A note is given as it was written if it fits, and otherwise cut to this length."""
GOAL_MATCHES = 5
MIN_COVERAGE = 0.2

_SECTIONS = {"postmortem": "postmortems", "decision": "decisions", "learning": "learnings"}


def with_notes(
    project: Project, index: Index, frame: ContextPack, draft: ContextPack, query: Query
) -> ContextPack:
    """The frame, holding as many of the notes on a draft's files as their share of the budget allows."""
    notes: dict[str, Note] = {}
    left_out = 0
    with memory_optional(project):
        for found, unread in _candidates(project, draft, query):
            notes |= {note.id: note for note in found if note.kind in _SECTIONS and note.id not in notes}
            left_out += unread
    shown = {(file.path, excerpt.symbol) for file in draft.files for excerpt in file.excerpts}
    limit = frame.budget.max_tokens
    room = min(limit * NOTE_SHARE, limit - estimate_tokens(msgspec.json.encode(frame).decode()) - 100)
    sections: dict[str, list[PackedNote]] = {section: [] for section in _SECTIONS.values()}
    for note in sorted(
        notes.values(),
        key=lambda n: (
            n.kind != "postmortem",
            (n.scope_path, n.symbol) not in shown or not n.symbol,
            n.anchor in DOUBT,
        ),
    ):
        for packed in (packed_note(note, sys.maxsize), packed_note(note)):
            if (cost := estimate_tokens(msgspec.json.encode(packed).decode())) <= room:
                sections[_SECTIONS[note.kind]].append(packed)
                room -= cost
                break
        else:
            left_out += 1
    places = [(file.path, excerpt.symbol) for file in draft.files for excerpt in file.excerpts]
    guidance = []
    for entry in guidance_for(project, index, places):
        if (cost := estimate_tokens(msgspec.json.encode(entry).decode())) <= room:
            guidance.append(entry)
            room -= cost
    if not notes and not guidance:
        return frame
    frame = replace(frame, guidance=guidance)
    return replace(frame, budget=replace(frame.budget, omitted=frame.budget.omitted + left_out), **sections)


def packed_note(note: Note, most: int = SHORT_NOTE_CHARACTERS) -> PackedNote:
    content = f"{note.content} Because: {note.rationale}" if note.rationale else note.content
    # Shortened apart, so that a long decision can't lose the news that it failed.
    outcome = f" {shorten(note.outcome_text(), most // 2)}" if note.outcome or note.outcome_notes else ""
    return PackedNote(
        id=note.id,
        content=shorten(content, most) + outcome,
        anchor=note.anchor,
        path=note.scope_path if note.scope == "file" else "",
        symbol=note.symbol,
        change=note.change,
    )


def _candidates(project: Project, draft: ContextPack, query: Query) -> Iterator[tuple[list[Note], int]]:
    """Nearest first."""
    memory, settings = project.memory, project.workspace.config.scope
    stores = recalled_stores(project, personal=settings.inherit_from_corridor)
    shared = [store for store in stores if store is memory.shared or store is memory.copies]
    if not any(store.size() for store in stores):
        return
    for path in dict.fromkeys(
        (*draft.files_referenced, *draft.scope.files, *(lead.path for lead in draft.leads[:1]))
    ):
        yield counted_notes_about(project, path)
    task = " ".join((query.title, *query.names))
    hits = search(stores, task, with_fields(KNOWLEDGE, kinds=list(_SECTIONS)), GOAL_MATCHES)
    places = [(file.path, excerpt.symbol) for file in draft.files for excerpt in file.excerpts]
    matching = [
        hit.record
        for hit in hits[:GOAL_MATCHES]
        if hit.coverage >= MIN_COVERAGE and concerns_task(hit.record, task, places)
    ]
    yield [n for n in present(project, matching) if settings.inherit_from_palace or n.scope != "palace"], 0
    for room in draft.rooms_visited if settings.inherit_from_room else ():
        yield scope_notes(project, shared, scope_key("room", room))
