"""The change signal: what a range of history changed, and what that touches."""

from collections.abc import Iterator
from typing import Literal

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Span, Text, bad, dim, name
from palace_outputs.document import Document, Excerpt, Part, Provenance, Violation
from palace_outputs.documents.code.graph import Dependent, dependents_view, tests_view
from palace_outputs.documents.code.pack import PackedNote
from palace_outputs.documents.code.review import Review
from palace_outputs.phrases import aside, counted, labelled_names, names, short_id

# A view names this many and counts the rest; the JSON has them all.
_MOST_SYMBOLS = 8
_MOST_FILES = 12
_MOST_CHANGES = 60


class ChangedFile(Part, kw_only=True):
    path: str
    status: Literal["added", "modified", "deleted", "renamed"]
    old_path: str | None
    hash: str | None
    """The hash of the file's content at the end of the range, or null if the file was deleted."""
    editable: bool
    symbols: list[str]
    hunks: list[Excerpt] = field(default_factory=list)
    """The changed lines inside their symbols, as they are at the end of the range, with the old lines."""

    def item(self) -> Item:
        origin: list[str | Span] = [" from ", name(self.old_path)] if self.old_path else []
        symbols = [": ", *names(self.symbols, _MOST_SYMBOLS)] if self.symbols else []
        return Item(f"{self.status} ", name(self.path), *origin, *symbols)


class ChangeSignal(Document, kw_only=True):
    """What a range of commits changed, and the code, tests and notes that the change affects."""

    schema_version: str = "1.0.0"
    kind: Literal["palace/change-signal"] = "palace/change-signal"
    diff_range: str
    base_commit: str
    head_commit: str | None
    """The commit at the end of the range, or null when the range ends at the working tree."""
    generated_at: str
    provenance: Provenance
    changes: list[ChangedFile]
    rooms: list[str]
    dependents: list[Dependent]
    broken_imports: list[str]
    """The files that still import a file that the range deletes or renames."""
    tests: list[str]
    test_commands: list[str] = field(default_factory=list)
    """Shell commands that run those tests with the project's own runner, each from the repository's root."""
    violations: list[Violation]
    notes_in_doubt: list[PackedNote] = field(default_factory=list)
    learnings: list[PackedNote] = field(default_factory=list)
    """The learnings about the changed files. As with `decisions`, those whose own code changed are in
    `notesInDoubt` instead.
    """
    decisions: list[PackedNote] = field(default_factory=list)
    postmortems: list[PackedNote] = field(default_factory=list)
    unfollowed: int = 0
    """How many changed symbols were followed through imports alone, because the change has so many."""
    review: Review = field(default_factory=Review)
    omitted_hunks: int = 0
    """How many hunks were left out, because the change is so large."""

    def view(self) -> Iterator[Block]:
        yield from self.terminal_view()
        for change in self.changes:
            if change.hunks:
                yield Heading(name(change.path), level=2)
                yield from (hunk.hunk(change.path) for hunk in change.hunks)
        if self.omitted_hunks:
            yield Text(dim(f"Left out: {counted(self.omitted_hunks, 'hunk')}."))

    def terminal_view(self) -> Iterator[Block]:
        """Everything but the hunks, for which a terminal has `git diff`."""
        ends = f"{short_id(self.base_commit)} to {short_id(self.head_commit) or 'the working tree'}"
        # In CI the range is often two whole commit ids, which say no more than the short ones.
        label = [ends] if self.base_commit in self.diff_range else [name(self.diff_range), aside(ends)]
        yield Heading(f"{counted(len(self.changes), 'file')} changed in ", *label)
        if self.violations:
            yield Heading(bad("Guardrails broken"), level=2)
            yield from (violation.item() for violation in self.violations)
            yield Heading("Changes", level=2)
        yield from (change.item() for change in self.changes[:_MOST_CHANGES])
        if len(self.changes) > _MOST_CHANGES:
            yield Text(dim(f"And {len(self.changes) - _MOST_CHANGES:,} more files."))
        yield from labelled_names("Rooms", self.rooms)
        yield from self.review.view()
        dependents = [each for each in self.dependents if each.path not in self.tests]
        if dependents or self.broken_imports:
            yield Heading("What it can affect", level=2)
        yield from labelled_names("Still imports a removed file", self.broken_imports, _MOST_FILES)
        yield from dependents_view(dependents, _MOST_FILES)
        if self.unfollowed:
            yield Text(dim(f"For {counted(self.unfollowed, 'more symbol')}, only imports were followed."))
        if self.tests:
            yield from tests_view(self.tests, self.test_commands, _MOST_FILES)
        elif any(change.symbols for change in self.changes):
            yield Text("No test was found that reaches this change.")
        sections = {
            "These files have failed before": self.postmortems,
            "Notes in doubt": self.notes_in_doubt,
            "Notes on this code": [*self.decisions, *self.learnings],
        }
        for title, notes in sections.items():
            if notes:
                yield Heading(title, level=2)
                yield from (note.item() for note in notes[:_MOST_FILES])
            if len(notes) > _MOST_FILES:
                yield Text(dim(f"And {len(notes) - _MOST_FILES:,} more."))
