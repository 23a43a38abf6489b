"""Documents about what has been learned."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Span, Text, bad, dim, name
from palace_outputs.document import Document, Listing, Part
from palace_outputs.phrases import aside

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
    symbol: str = ""
    line: int = 0
    change: str = ""
    """What has changed in that code."""
    rationale: str = ""
    tags: list[str] = field(default_factory=list)
    source: str = ""
    """The Markdown file that holds it."""
    created_at: str = ""

    def item(self) -> Item:
        place = "::".join(filter(None, (self.scope_path, self.symbol))) or self.scope * (
            self.scope != "palace"
        )
        warning = doubt(self.anchor, self.change) if self.kind != "postmortem" else ""
        status = self.status * (self.status != "active")
        remarks = aside(
            f"{self.kind} {self.id}", status, f"{self.confidence:.0%}" * (self.kind == "learning"), place
        )
        return Item(self.content, self.rationale and f" Because: {self.rationale}", warning, remarks)


class Notes(Listing, kw_only=True):
    records: list[Note]
    remarks: list[str] = field(default_factory=list)

    def view(self) -> Iterator[Block]:
        yield from (record.item() for record in self.records)
        if not self.records and not self.omitted:
            yield Text("Nothing is remembered about that.")
        yield from (Text(dim(remark)) for remark in self.remarks)


class WholeNotes(Notes, kw_only=True):
    """A record that was asked for by its id."""

    def may_be_cut(self) -> bool:
        return False


class Stored(Listing, kw_only=True):
    id: str
    kind: str
    anchor: AnchorState
    source: str = ""
    """The Markdown file that was written, for a team note."""
    duplicates: list[Note]
    contradictions: list[Note]
    """Candidates, for the caller to judge."""

    def view(self) -> Iterator[Block]:
        yield Text(f"Stored {self.kind} ", name(self.id), " in " * bool(self.source), name(self.source), ".")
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


def doubt(anchor: AnchorState, change: str) -> Span:
    return bad(f" [code {anchor}{': ' * bool(change)}{change}]" if anchor in ("changed", "gone") else "")


def notes_section(title: str, notes: Sequence[Note]) -> Iterator[Block]:
    if notes:
        yield Heading(title, level=2)
        yield from (note.item() for note in notes)
