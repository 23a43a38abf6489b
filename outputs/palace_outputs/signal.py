"""The change signal: what a range of history changed, and what that touches."""

from typing import Literal

from palace_outputs.document import Document, Part, Provenance, Violation
from palace_outputs.pack import PackedNote


class ChangedFile(Part, kw_only=True):
    path: str
    status: Literal["added", "modified", "deleted", "renamed"]
    old_path: str | None
    hash: str | None
    """Of the file at the end of the range; null once it is deleted."""
    editable: bool
    symbols: list[str]


class ChangeSignal(Document, kw_only=True):
    schema_version: str = "1.0.0"
    kind: Literal["palace/change-signal"] = "palace/change-signal"
    diff_range: str
    base_commit: str
    head_commit: str | None
    """Null when the range ends at the working tree."""
    generated_at: str
    provenance: Provenance
    changes: list[ChangedFile]
    rooms: list[str]
    dependents: list[str]
    tests: list[str]
    violations: list[Violation]
    notes_in_doubt: list[PackedNote] = []
