"""Documents about what has been learned."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Span, Text, bad, dim, name
from palace_outputs.document import Document, Part, Trimmable
from palace_outputs.phrases import aside_on

AnchorState = Literal["current", "changed", "gone", "none"]


class Note(Part, kw_only=True, omit_defaults=True):
    """A record as it appears in answers."""

    id: str
    kind: str
    content: str
    confidence: float
    status: str
    anchor: AnchorState
    """How the code that it is about compares with when it was written."""
    scope: str
    """`file`, `room`, `palace`, or `corridor` for personal memory."""
    scope_path: str = ""
    """Its room, or its file as it is now called."""
    files: list[str] = field(default_factory=list)
    """All its files, if it is about more than one."""
    symbol: str = ""
    line: int = 0
    change: str = ""
    """What has changed in that code."""
    rationale: str = ""
    outcome: str = ""
    """How a decision turned out: `success`, `failed` or `mixed`."""
    outcome_notes: str = ""
    tags: list[str] = field(default_factory=list)
    source: str = ""
    """The Markdown file that holds it."""
    created_at: str = ""

    def outcome_text(self) -> str:
        return f"[outcome {self.outcome}{': ' * bool(self.outcome_notes)}{self.outcome_notes}]"

    def item(self) -> Item:
        place = "::".join(filter(None, (self.scope_path, self.symbol)))
        return Item(
            self.content,
            self.rationale and f" Because: {self.rationale}",
            self.outcome and Span(f" {self.outcome_text()}", "bad" if self.outcome == "failed" else "plain"),
            doubt(self.anchor, self.change),
            *aside_on(
                self.files or ([place] if place else []),
                f"{self.kind} {self.id}",
                self.status * (self.status != "active"),
                f"{self.confidence:.0%}" * (self.kind == "learning"),
                self.scope * (not place and self.scope != "palace"),
            ),
        )


class Notes(Trimmable, kw_only=True):
    records: list[Note]
    remarks: list[str] = field(default_factory=list)
    caveat: str = ""
    """Why the search could not go by meaning, or not for every record."""

    def view(self) -> Iterator[Block]:
        yield from (record.item() for record in self.records)
        if not (self.records or self.omitted or self.remarks):
            yield Text("Nothing is remembered about that.")
        yield from (Text(dim(remark)) for remark in (*self.remarks, self.caveat) if remark)


class WholeNotes(Notes, kw_only=True):
    """A record that was asked for by its id."""

    def may_be_cut(self) -> bool:
        return False


class Stored(Trimmable, kw_only=True):
    id: str
    kind: str
    anchor: AnchorState
    existed: bool = False
    """The same note was there already, and `id` is its id."""
    source: str = ""
    """The Markdown file that was written, for a team note."""
    duplicates: list[Note]
    contradictions: list[Note]
    """Candidates, for the caller to judge."""

    def view(self) -> Iterator[Block]:
        yield Text(
            f"{'Already stored as' if self.existed else 'Stored'} {self.kind} ",
            name(self.id),
            " in " * bool(self.source),
            name(self.source),
            doubt(self.anchor, ""),
            ". No copy was made." if self.existed else ".",
        )
        yield from notes_section("Likely duplicates", self.duplicates)
        yield from notes_section("May contradict (retire whichever is wrong)", self.contradictions)


class Changed(Document, kw_only=True):
    """One record after a change to it."""

    id: str
    kind: str
    status: str
    confidence: float
    message: str

    def view(self) -> Iterator[Block]:
        yield Text(name(self.id), f": {self.message}")


class Embeddings(Document, kw_only=True):
    """The vectors by which memory is searched for meaning."""

    model: str | None = None
    record_count: int
    embedded_count: int = 0
    added_count: int = 0
    problem: str = ""

    def view(self) -> Iterator[Block]:
        added = f", {self.added_count:,} of them new" * bool(self.added_count)
        counts = f"{self.embedded_count:,} of {self.record_count:,} records have a vector{added}."
        yield Text(self.problem) if self.problem else Text(counts, " Model: ", name(self.model or ""))


def doubt(anchor: AnchorState, change: str) -> Span:
    return bad(f" [code {anchor}{': ' * bool(change)}{change}]" if anchor in ("changed", "gone") else "")


def notes_section(title: str, notes: Sequence[Note]) -> Iterator[Block]:
    if notes:
        yield Heading(title, level=2)
        yield from (note.item() for note in notes)
