"""The change signal: what a range of history changed, and what that touches."""

from collections.abc import Iterator
from typing import Literal

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Span, bad, name
from palace_outputs.document import Document, Part, Provenance, Violation
from palace_outputs.pack import PackedNote
from palace_outputs.phrases import aside, counted, labelled_names, names, short_id

# A view names this many and counts the rest; the JSON has them all.
_MOST_SYMBOLS = 8
_MOST_FILES = 20


class ChangedFile(Part, kw_only=True):
    path: str
    status: Literal["added", "modified", "deleted", "renamed"]
    old_path: str | None
    hash: str | None
    """Of the file at the end of the range; null once it is deleted."""
    editable: bool
    symbols: list[str]

    def item(self) -> Item:
        origin: list[str | Span] = [" from ", name(self.old_path)] if self.old_path else []
        symbols = [": ", *names(self.symbols, _MOST_SYMBOLS)] if self.symbols else []
        return Item(f"{self.status} ", name(self.path), *origin, *symbols)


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
    notes_in_doubt: list[PackedNote] = field(default_factory=list)

    def view(self) -> Iterator[Block]:
        ends = f"{short_id(self.base_commit)} to {short_id(self.head_commit) or 'the working tree'}"
        yield Heading(f"{counted(len(self.changes), 'file')} changed in ", name(self.diff_range), aside(ends))
        yield from (change.item() for change in self.changes)
        yield from labelled_names("Rooms", self.rooms)
        yield from labelled_names("Dependents", self.dependents, _MOST_FILES)
        yield from labelled_names("Tests to run", self.tests, _MOST_FILES)
        if self.violations:
            yield Heading(bad("Guardrails broken"), level=2)
            yield from (violation.item() for violation in self.violations)
        if self.notes_in_doubt:
            yield Heading("Notes in doubt", level=2)
            yield from (note.item() for note in self.notes_in_doubt)
