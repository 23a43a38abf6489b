"""Storing a note, and confirming, retiring, forgetting, moving or anchoring one that is stored."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec.structs import replace

from palace.errors import PalaceError
from palace.index.roles import Role
from palace.index.snapshot import Index
from palace.memory.admission import admit
from palace.memory.anchors.anchor import Location
from palace.memory.meta import NoteMeta
from palace.memory.notes.classification import classify
from palace.memory.notes.forgetting import forget
from palace.memory.notes.writing import add_note, status_in_force
from palace.memory.paths import shared_path
from palace.memory.records import COPIES, NOTE_KINDS, NOTES_PATH, PERSONAL, Link, Record, scope_key
from palace.operations.notes.anchored import about, present, reanchored
from palace.operations.notes.holders import holder_of, home_of_new_note
from palace.operations.notes.scopes import checked_scope, warn_if_missing
from palace.project import Project
from palace.retrieval.definitions import Definition, definitions_named
from palace.workspace.clock import timestamp
from palace_outputs.documents.notes import Changed, Stored
from palace_outputs.phrases import code_address

NoteKind = Literal["learning", "decision", "idea"]
DEFAULT_CONFIDENCE = 0.5
_NO_LONGER_TRUE = {"decision": "reversed", "idea": "dropped"}
"""What `obsolete` is called among the statuses of these kinds."""


def store_note(
    project: Project,
    content: str,
    *,
    kind: str | None = None,
    scope: str | None = None,
    scope_path: str | None = None,
    symbol: str | None = None,
    confidence: float | None = None,
    rationale: str | None = None,
    tags: Sequence[str] = (),
    supersedes: str | None = None,
    share: bool = False,
    author: str = "",
) -> Stored:
    _check(content, kind, confidence)
    if symbol and not scope_path:
        scope_path = _file_defining(project, symbol)
    level, place = checked_scope(project, scope, scope_path)
    if level != "palace" and not place:
        raise PalaceError(f"The scope `{level}` needs the {level} that it is about. Give its path.")
    if symbol and level != "file":
        raise PalaceError("A note on a symbol has the scope `file`. Give the symbol's file as the path.")
    project = home_of_new_note(project, place if level == "file" else "", supersedes)
    if project.prefix:  # a clone doesn't know the root's rooms
        level, place = (level, place.removeprefix(project.prefix)) if level == "file" else ("palace", "")
    memory = project.memory
    tags = list(dict.fromkeys(filter(None, map(str.strip, tags))))
    meta = NoteMeta.entries(tags=tags, rationale=rationale, symbol=symbol)
    record = Record.new(
        kind or classify(content),
        NOTES_PATH,
        content.strip(),
        scope=scope_key(level, place),
        confidence=DEFAULT_CONFIDENCE if confidence is None else confidence,
        meta={key: value for key, value in meta.items() if value},
        author=author,
    )
    admit(record)  # refuse the text before the slower work of anchoring it
    anchors = [about(project, record.id, place, symbol or "")] if level == "file" else []
    if level == "file":
        warn_if_missing(project, place)
    kinds = [kind] if kind else list(NOTE_KINDS)
    added = add_note(
        memory, record, anchors, kinds=kinds, confidence=confidence, supersedes=supersedes, share=share
    )
    record = added.record
    (note,) = present(project, [record])
    return Stored(
        id=record.id,
        kind=record.kind,
        anchor=note.anchor,
        path=note.scope_path if note.symbol else "",
        symbol=note.symbol,
        existed=added.existed,
        source=note.source,
        duplicates=present(project, added.duplicates),
        contradictions=present(project, added.contradictions),
    )


def review(
    project: Project,
    record_id: str,
    verdict: Literal["confirm", "retire", "forget"],
    reason: str | None = None,
) -> Changed:
    if verdict == "forget":
        return forget_note(project, record_id)
    if verdict == "retire":
        return retire(project, record_id, "obsolete", reason)
    project = holder_of(project, record_id)
    record = _knowledge(project, record_id)
    was_retired = record.status in ("obsolete", "archived", *_NO_LONGER_TRUE.values())
    revived = {"status": status_in_force(record)} if was_retired else {}
    meta = _with_reason(record, reason)
    anchors = reanchored(project, record)
    moved = (
        {"scope": scope_key("file", anchors[0].target)}
        if anchors and record.scope.startswith("file:")
        else {}
    )
    record = project.memory.update(
        record, anchors=anchors, meta=meta, used_at=timestamp(), **revived, **moved
    )
    return changed(record, "confirmed for the code as it is now.")


def move_note(project: Project, record_id: str, file: str, symbol: str = "") -> Changed:
    """Anchor a note to other code. If only some of the note's code is gone, the rest keeps its anchors."""
    holder = holder_of(project, record_id)
    record = holder.memory.get(record_id, *NOTE_KINDS)
    if record.space == PERSONAL:
        raise PalaceError(f"{record.id} is personal, so it is about no project's code. Store a note here.")
    file = shared_path(project.workspace, file)
    if not (project.workspace.root / file).exists():
        raise PalaceError(f"There is no file {file!r}, so the note was not moved. Check the path.")
    holder = home_of_new_note(project, file, record.id)
    anchor = about(holder, record.id, file.removeprefix(holder.prefix), symbol)
    places = holder.memory.located(record)
    has_gone = any(place.state == "gone" for _, place in places)
    kept = _other_anchors(places, anchor) if has_gone else []
    meta = NoteMeta.revised(record, "symbol")
    record = holder.memory.update(
        record,
        anchors=[anchor, *kept],
        scope=scope_key("file", anchor.target),
        meta=meta | NoteMeta.entries(symbol=anchor.symbol) if anchor.symbol else meta,
        used_at=timestamp(),
    )
    return changed(record, f"moved to {code_address(file, anchor.symbol)}.")


def retire(
    project: Project, record_id: str, status: Literal["obsolete", "archived"], reason: str | None = None
) -> Changed:
    project = holder_of(project, record_id)
    record = _knowledge(project, record_id)
    if record.kind == "postmortem":
        raise PalaceError(
            f"{record.id} is a postmortem, which is resolved, not retired. Use `resolve_postmortem` or "
            "`palace postmortem resolve`. If it is wrong, store a note that supersedes it."
        )
    own_status = _NO_LONGER_TRUE.get(record.kind, status) if status == "obsolete" else status
    record = project.memory.update(record, status=own_status, meta=_with_reason(record, reason))
    return changed(record, f"{own_status}. It stays out of recall, packs and briefs.")


def forget_note(project: Project, record_id: str) -> Changed:
    project = holder_of(project, record_id)
    record = project.memory.get(record_id)
    if record.kind in ("session", "activity"):
        raise PalaceError(
            f"{record.id} is part of a session's log, which is not forgotten. Give a note's id."
        )
    forget(project.memory, record)
    source = NoteMeta.of(record).source if record.space == COPIES else ""
    file = (
        f" {project.prefix}{source} was deleted. If it was committed, git's history still holds it."
        if source
        else ""
    )
    return changed(replace(record, status="forgotten"), f"forgotten, with its earlier versions.{file}")


def link_learning(
    project: Project,
    learning_id: str,
    file: str | None = None,
    line: int | None = None,
    decision_id: str | None = None,
) -> Changed:
    if not file and (line or not decision_id):
        raise PalaceError("Give a file (with a line, for one symbol), a decision's id, or both.")
    holder = holder_of(project, *filter(None, (learning_id, decision_id)))
    if file and holder is not project:
        file = shared_path(project.workspace, file)
        holder = home_of_new_note(project, file, learning_id)
        file = file.removeprefix(holder.prefix)
    project, memory = holder, holder.memory
    record, done = memory.get(learning_id, "learning"), []
    decision = memory.get(decision_id, "decision") if decision_id else None
    if file:
        anchor = about(project, record.id, file, line=line or 0)
        warn_if_missing(project, anchor.target)
        record = memory.update(record, anchors=[*_other_anchors(memory.located(record), anchor), anchor])
        done.append(f"anchored to {code_address(anchor.target, anchor.symbol)}")
    if decision:
        memory.shared.link(Link(source=record.id, relation="supports", target=decision.id))
        done.append(f"tied to {decision.id}")
    return changed(record, f"{' and '.join(done)}.")


def _other_anchors(places: list[tuple[Link, Location]], anchor: Link) -> list[Link]:
    """The anchors whose code is still there, except any to the same code as `anchor`."""
    return [
        link
        for link, place in places
        if place.state != "gone" and (place.path, place.symbol) != (anchor.target, anchor.symbol)
    ]


def changed(record: Record, message: str) -> Changed:
    confidence = round(record.confidence, 3)
    return Changed(
        id=record.id, kind=record.kind, status=record.status, confidence=confidence, message=message
    )


def _with_reason(record: Record, reason: str | None) -> dict[str, Any]:
    return NoteMeta.revised(record, reason=reason) if reason else record.meta


def _check(content: str, kind: str | None, confidence: float | None) -> None:
    if not content.strip():
        raise PalaceError("The note is empty. Say what was learned, decided or proposed.")
    if kind and kind not in NOTE_KINDS:
        raise PalaceError(f"There is no kind of note called {kind!r}. Use one of: {', '.join(NOTE_KINDS)}.")
    if confidence is not None and not 0 <= confidence <= 1:
        raise PalaceError(f"The confidence is {confidence}. Give a number from 0 to 1.")


def _knowledge(project: Project, record_id: str) -> Record:
    record = project.memory.get(record_id)
    if record.kind in ("session", "activity", "handoff", "document"):
        raise PalaceError(
            f"{record.id} is a {record.kind}, which is not reviewed or retired. Give a note's id."
        )
    return record


def _file_defining(project: Project, symbol: str) -> str:
    def defined(index: Index) -> list[Definition]:
        return [
            d for d in definitions_named(index, symbol) if (project.workspace.root / d.file.path).is_file()
        ]

    # A note waits for a scan only if the last one doesn't know the symbol.
    found = project.index.last_scan(defined) or project.index.answer(defined)
    paths = list(
        dict.fromkeys(d.file.path for d in [d for d in found if d.file.role == Role.SOURCE] or found)
    )
    if not paths:
        raise PalaceError(f"No symbol called {symbol} is known. Check the name with `explore`.")
    if len(paths) > 1:
        raise PalaceError(f"{symbol} is defined in {', '.join(paths[:5])}. Give its file as the path.")
    return paths[0]
