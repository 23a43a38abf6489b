"""Storing a note, and changing what is believed of one."""

from collections.abc import Sequence
from typing import Literal

from palace.memory.admission import admit
from palace.memory.contradictions import neighbours
from palace.memory.markdown_notes import write_team_note
from palace.memory.records import ABOUT, NOTE_KINDS, NOTES_PATH, Link, Record, scope_key, timestamp
from palace.memory.wording import classify
from palace.operations.knowledge import about, present, reanchored
from palace.operations.project import Project
from palace.operations.scopes import checked_scope
from palace.workspace.errors import PalaceError
from palace_outputs.notes import Changed, Stored

NoteKind = Literal["learning", "decision", "idea"]
DEFAULT_CONFIDENCE = 0.5
MAX_NEIGHBOURS = 3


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
    memory = project.memory
    _check(content, kind, confidence)
    if symbol and not scope_path:
        scope_path = _file_defining(project, symbol)
    level, place = checked_scope(project, scope, scope_path)
    if level != "palace" and not place:
        raise PalaceError(f"The scope `{level}` needs the {level} that it is about. Give its path.")
    if symbol and level != "file":
        raise PalaceError("A note on a symbol has the scope `file`. Give the symbol's file as the path.")
    meta = {
        "tags": list(dict.fromkeys(filter(None, map(str.strip, tags)))),
        "rationale": rationale,
        "symbol": symbol,
    }
    record = Record.new(
        kind or classify(content),
        NOTES_PATH,
        content.strip(),
        scope=scope_key(level, place),
        confidence=DEFAULT_CONFIDENCE if confidence is None else confidence,
        meta={key: value for key, value in meta.items() if value},
        author=author,
    )
    admit(record)
    anchors = [about(project, record.id, place, symbol or "")] if level == "file" else []
    old = memory.get(supersedes) if supersedes else None
    duplicates, contradictions = (
        [r for r in found if r.id != supersedes][:MAX_NEIGHBOURS] for found in neighbours(memory, record)
    )
    with memory.project.transaction():
        record = write_team_note(memory, record, anchors) if share else memory.project.add(record, anchors)
        if old:
            memory.project.link(Link(source=record.id, relation="supersedes", target=old.id))
            memory.update(memory.get(old.id), status="superseded")
    return Stored(
        id=record.id,
        kind=record.kind,
        anchor="current" if any(anchor.hash for anchor in anchors) else "none",
        source=str(record.meta.get("source", "")),
        duplicates=present(project, duplicates),
        contradictions=present(project, contradictions),
    )


def review(
    project: Project, record_id: str, verdict: Literal["confirm", "retire"], reason: str | None = None
) -> Changed:
    if verdict == "retire":
        return retire(project, record_id, "obsolete", reason)
    record = _knowledge(project, record_id)
    revived = {"status": "active"} if record.status in ("obsolete", "archived") else {}
    meta = record.meta | ({"reason": reason} if reason else {})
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


def retire(
    project: Project, record_id: str, status: Literal["obsolete", "archived"], reason: str | None = None
) -> Changed:
    record = _knowledge(project, record_id)
    record = project.memory.update(
        record, status=status, meta=record.meta | ({"reason": reason} if reason else {})
    )
    return changed(record, f"{status}. It stays out of recall, packs and briefs.")


def link_learning(
    project: Project,
    learning_id: str,
    file: str | None = None,
    line: int | None = None,
    decision_id: str | None = None,
) -> Changed:
    if not file and (line or not decision_id):
        raise PalaceError("Give a file (with a line, for one symbol), a decision's id, or both.")
    memory = project.memory
    record, done = memory.get(learning_id, "learning"), []
    decision = memory.get(decision_id, "decision") if decision_id else None
    if file:
        anchor = about(project, record.id, file, line=line or 0)
        kept = memory.store_of(record).links(sources=[record.id], relation=ABOUT)
        others = [link for link in kept if (link.target, link.symbol) != (anchor.target, anchor.symbol)]
        record = memory.update(record, anchors=[*others, anchor])
        done.append(f"anchored to {'::'.join(filter(None, (anchor.target, anchor.symbol)))}")
    if decision:
        memory.project.link(Link(source=record.id, relation="supports", target=decision.id))
        done.append(f"tied to {decision.id}")
    return changed(record, f"{' and '.join(done)}.")


def changed(record: Record, message: str) -> Changed:
    confidence = round(record.confidence, 3)
    return Changed(
        id=record.id, kind=record.kind, status=record.status, confidence=confidence, message=message
    )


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
    from palace.index.roles import Role
    from palace.retrieval.definitions import definitions_named

    found = project.index.last_scan(lambda index: definitions_named(index, symbol)) or []
    paths = list(
        dict.fromkeys(d.file.path for d in [d for d in found if d.file.role == Role.SOURCE] or found)
    )
    if len(paths) == 1:
        return paths[0]
    cause = f"is defined in {', '.join(paths[:5])}" if paths else "is not in the index"
    raise PalaceError(f"{symbol} {cause}. Give its file as the path.")
