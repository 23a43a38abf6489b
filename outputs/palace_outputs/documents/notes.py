"""Documents about what has been learned."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Literal

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Span, Text, bad, dim, name
from palace_outputs.document import Document, Part, Trimmable
from palace_outputs.phrases import aside_on, code_address

AnchorState = Literal["current", "changed", "gone", "none"]


class Note(Part, kw_only=True, omit_defaults=True):
    """One record from memory, such as a learning, a decision, an idea or a postmortem."""

    id: str
    kind: str
    content: str
    confidence: float
    status: str
    anchor: AnchorState
    """Whether the code that the note is about is `current`, `changed` or `gone` since it was written. It is
    `none` for a note not tied to code.
    """
    scope: str
    """What the note applies to: a `file`, a `room`, the whole project (`palace`), or all of your projects
    (`corridor`).
    """
    scope_path: str = ""
    """The room or file that the note applies to. A file that was renamed is given by its current path."""
    files: list[str] = field(default_factory=list)
    """All the files that the note is about, if there is more than one."""
    symbol: str = ""
    line: int = 0
    change: str = ""
    """A summary of what has changed in the note's code since the note was written."""
    rationale: str = ""
    outcome: str = ""
    """For a decision, how it turned out: `success`, `failed` or `mixed`."""
    outcome_notes: str = ""
    tags: list[str] = field(default_factory=list)
    source: str = ""
    """The Markdown file that the note comes from, if any."""
    created_at: str = ""

    def outcome_text(self) -> str:
        return (
            f"[outcome {self.outcome or 'unknown'}{': ' if self.outcome_notes else ''}{self.outcome_notes}]"
        )

    def date(self) -> str:
        """The day on which the note was stored, in the local time zone."""
        try:
            return datetime.fromisoformat(self.created_at).astimezone().date().isoformat()
        except (ValueError, OverflowError, OSError):  # an import may bring any time
            return self.created_at[:10]

    def item(self, *, dated: bool = False) -> Item:
        place = code_address(self.scope_path, self.symbol)
        return Item(
            self.content,
            self.rationale and f" Because: {self.rationale}",
            (self.outcome or self.outcome_notes)
            and Span(f" {self.outcome_text()}", "bad" if self.outcome == "failed" else "plain"),
            doubt(self.anchor, self.change),
            *aside_on(
                self.files or ([place] if place else []),
                f"{self.kind} {self.id}",
                self.date() if dated else "",
                self.status * (self.status != "active"),
                f"{self.confidence:.0%}" if self.kind == "learning" else "",
                self.scope * (not place and self.scope != "palace"),
            ),
        )


class Notes(Trimmable, kw_only=True):
    """The records that a search of memory found."""

    records: list[Note]
    remarks: list[str] = field(default_factory=list)
    caveat: str = ""
    """Why semantic search was unavailable or missed some records, if it was or did."""

    def view(self) -> Iterator[Block]:
        yield from (record.item(dated=True) for record in self.records)
        if not (self.records or self.omitted or self.remarks):
            yield Text("Nothing is remembered about that.")
        yield from (Text(dim(remark)) for remark in (*self.remarks, self.caveat) if remark)


class WholeNotes(Notes, kw_only=True):
    """A record that was requested by its id, with its text in full."""

    def may_be_cut(self) -> bool:
        return False


class Stored(Trimmable, kw_only=True):
    """The result of storing a note."""

    id: str
    kind: str
    anchor: AnchorState
    path: str = ""
    """For a note on a symbol, the file in which it was anchored."""
    symbol: str = ""
    existed: bool = False
    """True if the same note was already stored. `id` is then the id of that note."""
    source: str = ""
    """For a note shared with the team, the Markdown file that was written."""
    duplicates: list[Note]
    contradictions: list[Note]
    """The existing notes that seem to contradict the new one. Read them to decide whether they really do."""

    def view(self) -> Iterator[Block]:
        yield Text(
            f"{'Already stored as' if self.existed else 'Stored'} {self.kind} ",
            name(self.id),
            " on " if self.symbol else "",
            name(f"{self.path}::{self.symbol}" if self.symbol else ""),
            " in " if self.source else "",
            name(self.source),
            doubt(self.anchor, ""),
            ". No copy was made." if self.existed else ".",
        )
        yield from notes_section("Likely duplicates", self.duplicates)
        yield from notes_section("May contradict (retire whichever is wrong)", self.contradictions)


class Changed(Document, kw_only=True):
    """The state of one record after it was updated."""

    id: str
    kind: str
    status: str
    confidence: float
    message: str

    def view(self) -> Iterator[Block]:
        yield Text(name(self.id), f": {self.message}")


class Embeddings(Document, kw_only=True):
    """The state of the embedding vectors that semantic search of memory uses."""

    model: str | None = None
    record_count: int
    embedded_count: int = 0
    added_count: int = 0
    problem: str = ""

    def view(self) -> Iterator[Block]:
        added = f", {self.added_count:,} of them new" if self.added_count else ""
        counts = f"{self.embedded_count:,} of {self.record_count:,} records have a vector{added}."
        yield Text(self.problem) if self.problem else Text(counts, " Model: ", name(self.model or ""))


def doubt(anchor: AnchorState, change: str) -> Span:
    return bad(f" [code {anchor}{': ' if change else ''}{change}]" if anchor in ("changed", "gone") else "")


def notes_section(title: str, notes: Sequence[Note]) -> Iterator[Block]:
    if notes:
        yield Heading(title, level=2)
        yield from (note.item() for note in notes)
