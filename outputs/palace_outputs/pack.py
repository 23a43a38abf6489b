"""The context pack: what an agent needs for one goal."""

from typing import Literal

from palace_outputs.document import Document, Excerpt, Part, Provenance


class Scope(Part, kw_only=True):
    mode: Literal["full", "diff"]
    source: Literal["full-scan", "git-diff"]
    file_count: int
    diff_range: str | None
    files: list[str] = []
    """In a diff-scoped pack, the files that may be edited."""
    edited: str = ""
    """In a diff-scoped pack, the name of the saved state of the tree that later edits are judged against."""


class Budget(Part, kw_only=True):
    max_tokens: int
    used_tokens: int
    omitted: int
    """Relevant excerpts and notes that did not fit."""
    next_files: list[str] = []
    """The best files that were left out."""


class PackedRoom(Part, kw_only=True):
    name: str
    summary: str
    entry_points: list[str]


class PackedFile(Part, kw_only=True):
    path: str
    hash: str
    room: str
    editable: bool
    why: str
    outline: list[str]
    """Signatures of relevant symbols whose code did not fit."""
    excerpts: list[Excerpt]


class PackedGuardrails(Part, kw_only=True):
    do_not_touch_globs: list[str]
    read_only_globs: list[str]


class PackedNote(Part, kw_only=True):
    id: str
    content: str


class ContextPack(Document, kw_only=True):
    schema_version: str = "1.0.0"
    kind: Literal["palace/context-pack"] = "palace/context-pack"
    goal: str
    scope: Scope
    scan_id: str
    scan_time: str
    provenance: Provenance
    budget: Budget
    rooms_visited: list[str]
    rooms: list[PackedRoom]
    files_referenced: list[str]
    files: list[PackedFile]
    guardrails: PackedGuardrails
    learnings: list[PackedNote] = []
    decisions: list[PackedNote] = []
    postmortems: list[PackedNote] = []
