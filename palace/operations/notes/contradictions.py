"""Pairs of notes that may not both hold."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from palace.memory.notes import contradictions
from palace.memory.records import NOTE_KINDS, Selection
from palace.operations.notes.anchored import present
from palace.operations.notes.holders import holder_of
from palace.project import Project
from palace_outputs.documents.note_review import Contradiction, Contradictions, ContradictionSummary

Level = Literal["file", "room", "palace"]
_SCOPES = {None: None, "file": "file:", "room": "room:", "palace": "palace"}


def list_contradictions(
    project: Project, scope: Level | None = None, *, resolved: bool = False, limit: int = 20
) -> Contradictions:
    pairs = contradictions.find_contradictions(project.memory, _SCOPES[scope], resolved=resolved)
    return Contradictions(
        contradictions=_presented(project, pairs[:limit]),
        unexamined=_unexamined(project, scope, live=not resolved),
        omitted={"contradictions": len(pairs) - limit} if len(pairs) > limit else {},
    )


def check_contradictions(project: Project, record_id: str) -> Contradictions:
    """The notes that may contradict one note, with unresolved pairs first."""
    project = holder_of(project, record_id)
    pairs = contradictions.contradictions_of(project.memory, project.memory.get(record_id, *NOTE_KINDS))
    return Contradictions(contradictions=_presented(project, sorted(pairs, key=lambda pair: pair.resolved)))


def summarise_contradictions(project: Project, scope: Level | None = None) -> ContradictionSummary:
    standing = contradictions.find_contradictions(project.memory, _SCOPES[scope])
    return ContradictionSummary(
        open=len(standing),
        resolved=len(contradictions.find_contradictions(project.memory, _SCOPES[scope], resolved=True)),
        by_reason=dict(Counter(pair.reason for pair in standing).most_common()),
        unexamined=_unexamined(project, scope, live=True),
    )


def _unexamined(project: Project, scope: Level | None, *, live: bool) -> int:
    notes = project.memory.count(Selection(kinds=NOTE_KINDS, scope=_SCOPES[scope], live=live))
    return max(0, notes - contradictions.EXAMINED)


def _presented(project: Project, pairs: Sequence[contradictions.Contradiction]) -> list[Contradiction]:
    records = {record.id: record for pair in pairs for record in (pair.newer, pair.older)}
    notes = {note.id: note for note in present(project, list(records.values()))}
    return [
        Contradiction(newer=notes[p.newer.id], older=notes[p.older.id], reason=p.reason, resolved=p.resolved)
        for p in pairs
    ]
