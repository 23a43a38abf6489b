"""What each kind of record keeps in its `meta`, as types.

A record's meta is stored as free-form JSON, because other protocols and imports may put anything there. The
classes here are typed views of that JSON. `HandoffMeta.of(record)` reads it and never fails, and
`HandoffMeta.revised(record, summary="...")` changes only the keys that it is given, so whatever Palace does
not understand is written back as it was.
"""

from typing import Any, Literal, Self

import msgspec

from palace.memory.records import Record

Severity = Literal["low", "medium", "high", "critical"]


class RecordMeta(msgspec.Struct, frozen=True, rename="camel"):
    """The base of the typed views. Every field has a default, which stands in for a missing key."""

    @classmethod
    def of(cls, record: Record) -> Self:
        """Read a record's meta. A value of the wrong type becomes text if text is wanted, or the default."""
        try:
            return msgspec.convert(record.meta, cls)
        except msgspec.ValidationError:
            fields = (field for field in msgspec.structs.fields(cls) if record.meta.get(field.encode_name))
            values = {field.name: _coerced(record.meta[field.encode_name], field.type) for field in fields}
            return cls(**{name: value for name, value in values.items() if value is not None})

    @classmethod
    def key(cls, field: str) -> str:
        """The JSON key under which a field is stored."""
        return cls.__struct_encode_fields__[cls.__struct_fields__.index(field)]

    @classmethod
    def entries(cls, **fields: object) -> dict[str, Any]:
        """Exactly these fields as stored JSON, for a new record's meta or for a `Selection`."""
        return {cls.key(field): msgspec.to_builtins(value) for field, value in fields.items()}

    @classmethod
    def revised(cls, record: Record, *removed: str, **fields: object) -> dict[str, Any]:
        """The record's whole meta, without the fields named in `removed` and with the other fields set."""
        dropped = set(map(cls.key, removed))
        return {key: value for key, value in record.meta.items() if key not in dropped} | cls.entries(
            **fields
        )


class DecayProgress(msgspec.Struct, frozen=True):
    """How many intervals of decay have been applied to a learning since it was last used."""

    since: str
    steps: int


class NoteMeta(RecordMeta, frozen=True):
    """A learning, a decision or an idea. Any record that is shown as a note is read this way."""

    tags: list[str] = []
    rationale: str = ""
    symbol: str = ""
    source: str = ""
    """The Markdown file that the record is a copy of, for a team note or a linked document."""
    reason: str = ""
    """Why the note was last confirmed or retired."""
    outcome: str = ""
    """How a decision turned out."""
    outcome_notes: str = ""
    outcome_note: str = ""
    """Where release 0.1.0 put `outcome_notes` when it imported a Go Mind Palace decision."""
    decay: DecayProgress | None = None
    promoted_from: str = ""
    """For a personal learning, the id of the project's learning that it was copied from."""


class PostmortemMeta(RecordMeta, frozen=True):
    title: str = ""
    what_happened: str = ""
    root_cause: str = ""
    lessons_learned: list[str] = []
    prevention_steps: list[str] = []
    severity: Severity = "medium"
    related_decision: str = ""
    resolution: str = ""


class FactMeta(RecordMeta, frozen=True):
    """A fact's three parts as they were written, and the normalised keys by which it is looked up."""

    subject: str = ""
    predicate: str = ""
    object: str = ""
    subject_key: str = ""
    predicate_key: str = ""
    object_key: str = ""
    source_closet: str = ""
    source_file: str = ""
    source_drawer_id: str = ""


class SessionMeta(RecordMeta, frozen=True):
    agent_type: str | None = None
    agent_id: str = ""
    worktree: str = ""
    principal: str = ""
    outcome: str = ""
    summary: str = ""
    automatic: bool = False
    """True while a session that started by itself has not been claimed with `session_start`."""
    hook_id: str = ""
    """The editor's own id for the session, if the editor's hooks started it."""
    client: str = ""
    """Identifies the editor's process, which is the ancestor of both its hooks and its MCP server."""
    server: int | None = None
    """The process id of the MCP server that has joined a session that hooks started."""
    forgot_at: str = ""
    """When the agent last lost its context, through a resume or a compaction."""


class ActivityMeta(RecordMeta, frozen=True):
    session_id: str = ""
    agent_type: str = ""
    kind: str = ""
    outcome: str = ""
    details: str = ""


class ThoughtMeta(RecordMeta, frozen=True):
    session_id: str = ""


class HandoffMeta(RecordMeta, frozen=True):
    to: str = ""
    context: str = ""
    pending: list[str] = []
    from_agent: str = ""
    session_id: str = ""
    """The session that created the handoff."""
    files: list[str] = []
    accepted_by: str = ""
    taken_from: str = ""
    """The session that held the handoff before the current one accepted it."""
    checkpoint: str = ""
    """What was left to do when the last session that held the handoff ended."""
    summary: str = ""
    tag: str = ""
    """The `[TASK:...]` prefix exactly as it was written, if the handoff came through MemPalace's tools."""


class MessageSpan(msgspec.Struct, frozen=True):
    """Where one message lies in the body of a conversation, in characters."""

    role: str
    start: int
    end: int | None


class ConversationMeta(RecordMeta, frozen=True):
    summary: str = ""
    session_id: str = ""
    messages: list[MessageSpan] = []


class DrawerMeta(RecordMeta, frozen=True):
    """A drawer or a diary entry, stored through MemPalace's tools."""

    source_file: str = ""
    topic: str = "general"


class LessonMeta(RecordMeta, frozen=True):
    """A lesson stored through vector-memory's tools, which return any record's tags as they were stored."""

    protocol: str = ""
    category: str = ""
    tags: Any = []


def searched_labels(record: Record) -> list[object]:
    """The values in a record's meta that keyword search indexes, whatever their type."""
    return [record.meta.get(NoteMeta.key(field)) for field in ("tags", "rationale", "symbol")]


def _coerced(value: object, wanted: Any) -> object:
    """The value as the wanted type, or None if it makes no sense as one."""
    if wanted in (str, str | None):
        return str(value)
    if wanted == list[str] and isinstance(value, list):
        return [str(item) for item in value]
    try:
        return msgspec.convert(value, wanted)
    except msgspec.ValidationError:
        return None
