"""Recording failures, and what is done with them afterwards."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from palace.errors import PalaceError
from palace.memory.meta import PostmortemMeta, Severity
from palace.memory.notes.postmortems import KIND, Status, new_record, repeats
from palace.memory.paths import shared_path
from palace.memory.records import NOTES_PATH, Link, Record, Selection, scope_key
from palace.operations.notes.anchored import about, present, reanchored
from palace.operations.notes.holders import holder_of
from palace.operations.notes.scopes import warn_if_missing
from palace.operations.notes.store import changed
from palace.project import Project
from palace_outputs.documents.notes import Changed, Notes
from palace_outputs.documents.postmortems import Postmortem, PostmortemEntry, Postmortems, PostmortemStats

LESSON_CONFIDENCE = 0.7
_ALL = Selection(kinds=[KIND], live=True)
_COMPARED = 200
_FILES_SHOWN = 10


def store_postmortem(
    project: Project,
    title: str,
    what_happened: str,
    *,
    root_cause: str = "",
    lessons: Sequence[str] = (),
    prevention: Sequence[str] = (),
    severity: Severity = "medium",
    files: Sequence[str] = (),
    decision: str | None = None,
) -> Changed:
    if not (title.strip() and what_happened.strip()):
        raise PalaceError("A postmortem needs a title and what happened, and one is blank. Give both.")
    memory = project.memory
    details = PostmortemMeta(
        title=title.strip(),
        what_happened=what_happened.strip(),
        root_cause=root_cause.strip(),
        lessons_learned=_distinct(lessons),
        prevention_steps=_distinct(prevention),
        severity=severity,
        related_decision=memory.get(decision, "decision").id if decision else "",
    )
    earlier = next((r for r in memory.shared.find(_ALL, limit=_COMPARED) if repeats(details, r)), None)
    record = new_record(details, "recurring" if earlier else "open")
    paths = dict.fromkeys(shared_path(project.workspace, file) for file in _distinct(files))
    if folders := [path or "." for path in paths if project.is_folder(path)]:
        raise PalaceError(f"{folders[0]} is a folder. Name the files that were affected.")
    links = [about(project, record.id, path) for path in paths]
    related = filter(None, (details.related_decision, earlier.id if earlier else None))
    memory.shared.add(
        record, [*links, *(Link(source=record.id, relation="related", target=t) for t in related)]
    )
    for path in paths:
        warn_if_missing(project, path)
    repeat = f", as a recurrence of {earlier.id}" if earlier else ""
    advice = "" if paths else " It names no file, so it won't come back with one."
    return changed(record, f"postmortem stored{repeat}.{advice}")


def list_postmortems(
    project: Project, status: Status | None = None, severity: Severity | None = None, limit: int = 20
) -> Postmortems:
    store = project.memory.shared
    selection = Selection(
        kinds=[KIND],
        live=True,
        statuses=[status] if status else [],
        meta=PostmortemMeta.entries(severity=severity) if severity else {},
    )
    entries = [
        PostmortemEntry(id=r.id, title=a.title, severity=a.severity, status=r.status, created_at=r.created_at)
        for r in store.find(selection, limit=limit)
        for a in [PostmortemMeta.of(r)]
    ]
    rest = store.count(selection) - len(entries)
    return Postmortems(postmortems=entries, omitted={"postmortems": rest} if rest > 0 else {})


def get_postmortem(project: Project, postmortem_id: str) -> Postmortem:
    project = holder_of(project, postmortem_id)
    record = project.memory.get(postmortem_id, KIND)
    details = PostmortemMeta.of(record)
    return Postmortem(
        id=record.id,
        status=record.status,
        created_at=record.created_at,
        affected_files=sorted({project.prefix + place.path for _, place in project.memory.located(record)}),
        **{field: getattr(details, field) for field in PostmortemMeta.__struct_fields__},
    )


def resolve_postmortem(project: Project, postmortem_id: str, resolution: str = "") -> Changed:
    """Mark a postmortem as resolved. It is still shown with its files, because its lessons still apply."""
    project = holder_of(project, postmortem_id)
    record = project.memory.get(postmortem_id, KIND)
    meta = (
        PostmortemMeta.revised(record, resolution=resolution.strip()) if resolution.strip() else record.meta
    )
    if (record.status, record.meta) != ("resolved", meta):
        anchors = reanchored(project, record)
        record = project.memory.update(record, status="resolved", meta=meta, anchors=anchors)
    return changed(record, "resolved.")


def postmortem_stats(project: Project) -> PostmortemStats:
    store = project.memory.shared
    records = store.find(_ALL)
    severities = Counter(PostmortemMeta.of(record).severity for record in records)
    files = Counter(place.path for record in records for _, place in project.memory.located(record))
    return PostmortemStats(
        total=len(records),
        by_status=dict.fromkeys(get_args(Status), 0) | Counter(record.status for record in records),
        by_severity={severity: severities[severity] for severity in get_args(Severity)},
        by_file=dict(files.most_common(_FILES_SHOWN)),
    )


def lessons_to_learnings(project: Project, postmortem_id: str) -> Notes:
    """Store each of a postmortem's lessons as a learning about the same files."""
    project = holder_of(project, postmortem_id)
    postmortem = project.memory.get(postmortem_id, KIND)
    lessons = PostmortemMeta.of(postmortem).lessons_learned
    if not lessons:
        raise PalaceError(f"{postmortem.id} has no lessons. Store what was learned as a note instead.")
    anchors = sorted(reanchored(project, postmortem), key=lambda link: link.target)
    scope = scope_key("file", anchors[0].target) if anchors else "palace"
    store, learnings, added = project.memory.shared, [], 0
    with store.transaction():
        for lesson in lessons:
            # The same id every time, so a second conversion finds the first, even if it was retired.
            identity = "l_" + hashlib.sha256(f"{postmortem.id}\n{lesson}".encode()).hexdigest()[:12]
            if (learning := store.get(identity)) is None:
                origin = Link(source=identity, relation="inspired_by", target=postmortem.id)
                learning = store.add(
                    Record.new(
                        "learning", NOTES_PATH, lesson, id=identity, scope=scope, confidence=LESSON_CONFIDENCE
                    ),
                    [origin, *(replace(anchor, source=identity) for anchor in anchors)],
                )
                added += 1
            learnings.append(learning)
    remark = f"{added:,} new, {len(learnings) - added:,} converted before."
    return Notes(records=present(project, learnings), remarks=[remark])


def _distinct(texts: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, texts))))
