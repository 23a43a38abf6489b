"""A Go Mind Palace's rows as our records. Ids are kept, so importing again adds nothing."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from palace.errors import PalaceError
from palace.memory.exchange.go_database import UNREAD_TABLES, Row, read_tables
from palace.memory.memory import Memory
from palace.memory.meta import ActivityMeta, ConversationMeta, PostmortemMeta, SessionMeta
from palace.memory.notes import postmortems
from palace.memory.records import NOTE_KINDS, NOTES_PATH, Link, Record, scope_key
from palace.memory.sessions import activities, conversations, lifecycle
from palace.memory.storage.merging import Contents
from palace.workspace.clock import stored_time

_NOTE_META = {
    "rationale": "rationale",
    "context": "context",
    "outcome": "outcome",
    "outcome_note": "outcomeNotes",
    "obsolete_reason": "reason",
    "session_id": "sessionId",
}


def read_go_memory(memory: Memory, file: Path) -> Contents:
    tables = read_tables(file)
    for table in UNREAD_TABLES:
        if tables[table]:
            memory.workspace.warn(
                f"Palace has no {table}, so the {len(tables[table])} in {file} are left out."
            )
    lists: dict[object, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in tables["record_tags"]:
        lists[row.get("record_id")]["tags"].append(str(row.get("tag", "")))
    for row in tables["links"]:
        if row.get("target_kind") == "url":
            lists[row.get("source_id")]["urls"].append(str(row.get("target_id", "")))
    records = [
        *(r for kind in NOTE_KINDS for r in _each(tables, f"{kind}s", _note_of(kind, memory, lists))),
        *_each(tables, "postmortems", _postmortem),
        *_each(tables, "conversations", _conversation),
        *_each(tables, "sessions", _session),
        *_each(tables, "activities", lambda row: _activity(memory, row)),
    ]
    records.sort(key=lambda record: record.created_at)
    try:
        return Contents(records, links=list(_links(memory, tables, records)))
    except (KeyError, TypeError, msgspec.MsgspecError) as error:
        raise PalaceError(f"one of its links is not valid ({error}). Mend or delete that row.") from error


def _each(tables: dict[str, list[Row]], table: str, convert: Callable[[Row], Record]) -> Iterator[Record]:
    for number, row in enumerate(tables[table], 1):
        try:
            yield msgspec.convert(msgspec.to_builtins(convert(row)), Record)  # SQLite doesn't hold to types
        except (
            KeyError,
            ValueError,
            TypeError,
            AttributeError,
            OverflowError,
            msgspec.MsgspecError,
        ) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise PalaceError(f"row {number} of {table} is not valid: {cause}. Mend or delete it.") from error


def _identity(row: Row, created: str = "created_at", updated: str = "updated_at") -> dict[str, Any]:
    first = stored_time(row[created])
    last = max(first, stored_time(row.get(updated, first)))
    return {
        "id": row["id"],
        "created_at": first,
        "updated_at": last,
        "used_at": max(last, stored_time(row.get("last_used", last))),
    }


def _file(memory: Memory, spelling: str) -> str:
    """Make a path relative to the root. One that lies outside, as on another machine, is kept as it is."""
    with suppress(PalaceError):
        return memory.workspace.relative(spelling)
    return spelling


def _note_of(kind: str, memory: Memory, lists: dict[object, dict[str, list[str]]]) -> Callable[[Row], Record]:
    def convert(row: Row) -> Record:
        level, place = row.get("scope"), row.get("scope_path", "")
        place = _file(memory, place) if level == "file" else place
        meta = {
            key: row[column] for column, key in _NOTE_META.items() if row.get(column, "unknown") != "unknown"
        }
        return Record(
            path=NOTES_PATH,
            kind=kind,
            body=row["content"],
            meta=meta | dict(lists[row["id"]]),
            # A note that was proposed but never approved must not become advice here.
            status="archived" if row.get("authority") == "proposed" else row.get("status", "active"),
            scope=scope_key(level, place) if level in ("file", "room") and place else "palace",
            confidence=min(1.0, max(0.0, float(row.get("confidence", 0.5)))),
            author=row.get("source", ""),
            **_identity(row),
        )

    return convert


def _list(row: Row, column: str) -> list[Any]:
    return msgspec.json.decode(row.get(column, "null"), type=list[Any] | None) or []


def _postmortem(row: Row) -> Record:
    details = PostmortemMeta(
        title=row["title"],
        what_happened=row.get("what_happened", ""),
        root_cause=row.get("root_cause", ""),
        lessons_learned=_list(row, "lessons_learned"),
        prevention_steps=_list(row, "prevention_steps"),
        severity=row["severity"] if row.get("severity") in postmortems.CONFIDENCE else "medium",
        related_decision=row.get("related_decision", ""),
    )
    return replace(
        postmortems.new_record(details, row.get("status", "open")), **_identity(row, updated="resolved_at")
    )


def _conversation(row: Row) -> Record:
    summary = row.get("summary", "")
    messages = [(message["role"], message["content"]) for message in _list(row, "messages")]
    body, spans = conversations.transcript(summary, messages)
    return Record(
        path=conversations.CONVERSATIONS_PATH,
        kind=conversations.CONVERSATION,
        body=body,
        meta=ConversationMeta.entries(summary=summary, session_id=row.get("session_id", ""), messages=spans),
        author=row.get("agent_type", ""),
        confidence=0.0,
        **_identity(row),
    )


def _session(row: Row) -> Record:
    identity = _identity(row, "started_at", "last_activity")
    agent_type, agent_id = row.get("agent_type", ""), row.get("agent_id", "")
    return Record(
        path=lifecycle.SESSIONS_PATH,
        kind=lifecycle.SESSION,
        body=row.get("goal", ""),
        meta=SessionMeta.entries(
            agent_type=agent_type,
            agent_id=agent_id,
            worktree="",
            outcome=activities.outcome_of(row.get("state", "")),
            summary=row.get("summary", ""),
        ),
        status=lifecycle.ENDED,
        valid_to=identity["updated_at"],
        author=agent_id or agent_type,
        confidence=0.0,
        **identity,
    )


def _activity(memory: Memory, row: Row) -> Record:
    is_on_file = row["kind"] in activities.FILE_KINDS and "target" in row
    target = _file(memory, row["target"]) if is_on_file else row.get("target", "")
    return Record(
        path=f"{lifecycle.SESSIONS_PATH}/{row['session_id']}",
        kind=activities.ACTIVITY,
        body=target,
        meta=ActivityMeta.entries(
            session_id=row["session_id"],
            agent_type="",
            kind=row["kind"],
            outcome=activities.outcome_of(row.get("outcome", "")),
            details=row.get("details", ""),
        ),
        scope=scope_key("file", target) if is_on_file else scope_key("session", row["session_id"]),
        confidence=0.0,
        **_identity(row, "timestamp"),
    )


def _links(memory: Memory, tables: dict[str, list[Row]], records: list[Record]) -> Iterator[Link]:
    notes = [record for record in records if record.kind in NOTE_KINDS]
    files = [(note.id, note.scope.removeprefix("file:")) for note in notes if note.scope.startswith("file:")]
    files += [(row["learning_id"], row["file_path"]) for row in tables["file_learnings"]]
    files += [(row["id"], path) for row in tables["postmortems"] for path in _list(row, "affected_files")]
    for row in tables["links"]:
        if row["target_kind"] == "code":
            files.append((row["source_id"], re.sub(r":\d+(-\d+)?$", "", row["target_id"])))
        elif row["target_kind"] != "url":
            yield Link(source=row["source_id"], relation=row["relation"], target=row["target_id"])
    for row in tables["decision_learnings"]:
        yield Link(source=row["learning_id"], relation="supports", target=row["decision_id"])
    for source, spelling in files:
        # The Go database kept no hashes, so each anchor starts from the code as it is now.
        with suppress(PalaceError):
            anchor = memory.tracker.capture(memory.workspace.relative(spelling))
            yield anchor.to_link(source)
