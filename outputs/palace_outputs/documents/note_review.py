"""Documents about weighing notes: links between them, contradictions, outcomes and decay."""

from collections.abc import Iterator
from typing import Literal

from palace_outputs.blocks import Block, Fields, Heading, Item, Text, dim, name
from palace_outputs.document import Document, Part, Trimmable
from palace_outputs.documents.notes import Note
from palace_outputs.phrases import aside, counted


class RecordLink(Part, kw_only=True):
    relation: str
    direction: Literal["out", "in"]
    """`out` when the record that was asked about is the source."""
    reason: str
    record: Note
    """The other end."""


class RecordLinks(Trimmable, kw_only=True):
    id: str
    links: list[RecordLink]
    code: list[str]
    """The files and symbols that it was written about."""

    def view(self) -> Iterator[Block]:
        for link in self.links:
            lead = f"This {link.relation}: " if link.direction == "out" else f"{link.relation} this: "
            yield Item(lead, *link.record.item().spans, link.reason and f" Reason: {link.reason}")
        yield from (Item("About ", name(place)) for place in self.code)
        if not (self.links or self.code or self.omitted):
            yield Text(name(self.id), " has no links.")


class Contradiction(Part, kw_only=True):
    newer: Note
    older: Note
    reason: str
    """`opposite advice`, `another value` or `linked as contradicting`."""
    resolved: bool
    """One side has been retired or superseded."""


class Contradictions(Trimmable, kw_only=True):
    contradictions: list[Contradiction]
    """Candidates, for the caller to judge."""
    unexamined: int = 0
    """Older notes that were compared only with the newest ones."""

    def view(self) -> Iterator[Block]:
        for pair in self.contradictions:
            yield Heading(pair.reason.capitalize(), aside("resolved" * pair.resolved), level=2)
            yield from (pair.newer.item(), pair.older.item())
        if not self.contradictions and not self.omitted:
            yield Text("No contradiction was found.")
        yield from _unexamined(self.unexamined)


class ContradictionSummary(Document, kw_only=True):
    open: int
    resolved: int
    by_reason: dict[str, int]
    """Of the open ones."""
    unexamined: int
    """Older notes that were compared only with the newest ones."""

    def view(self) -> Iterator[Block]:
        yield Text(f"Contradiction candidates: {self.open:,} open, {self.resolved:,} resolved.")
        yield from (Item(f"{reason}: {count:,}") for reason, count in self.by_reason.items())
        yield from _unexamined(self.unexamined)


class ConfidenceChange(Part, kw_only=True):
    id: str
    content: str
    before: float
    after: float

    def item(self) -> Item:
        return Item(self.content, aside(self.id, f"{self.before:.0%} to {self.after:.0%}"))


class DecisionOutcome(Trimmable, kw_only=True):
    id: str
    outcome: str
    learnings: list[ConfidenceChange]

    def view(self) -> Iterator[Block]:
        yield Text(name(self.id), f": outcome recorded as {self.outcome}.")
        yield from (change.item() for change in self.learnings)


class Decay(Trimmable, kw_only=True):
    applied: bool
    """False for a preview."""
    count: int
    learnings: list[ConfidenceChange]
    """The longest unused first."""

    def view(self) -> Iterator[Block]:
        yield Text(
            f"{counted(self.count, 'learning')} {'lost' if self.applied else 'would lose'} confidence."
        )
        yield from (change.item() for change in self.learnings)


class DecayStats(Document, kw_only=True):
    learnings: int
    idle: int
    """Unused for longer than `decayDays`."""
    due: int
    """Would lose confidence if decay were applied now."""
    decay_days: int
    decay_rate: float
    decay_interval: int
    min_confidence: float

    def view(self) -> Iterator[Block]:
        rule = f"{self.decay_rate:g} per {counted(self.decay_interval, 'day')}, to {self.min_confidence:g}"
        yield Fields(
            {
                "Learnings": f"{self.learnings:,}",
                f"Unused for {counted(self.decay_days, 'day')}": f"{self.idle:,}",
                "Due to decay": f"{self.due:,}",
                "Rate": rule,
            }
        )


def _unexamined(count: int) -> Iterator[Block]:
    if count:
        yield Text(dim(f"Not compared with each other: {counted(count, 'older note')}. Narrow the scope."))
