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
    """`out` if the link starts at the record that was asked about, and `in` if it points to that record."""
    reason: str
    record: Note
    """The record at the other end of the link."""


class RecordLinks(Trimmable, kw_only=True):
    """A record's links to other records and to code."""

    id: str
    links: list[RecordLink]
    code: list[str]
    """The files and symbols that the record was written about."""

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
    """Why the notes seem to conflict: `opposite advice`, `another value` or `linked as contradicting`."""
    resolved: bool
    """Whether one of the two notes has been retired or superseded."""


class Contradictions(Trimmable, kw_only=True):
    """Pairs of notes that may contradict each other."""

    contradictions: list[Contradiction]
    """The pairs that seem to conflict. Read them to decide whether they really do."""
    unexamined: int = 0
    """How many older notes were compared only with the newest notes, and not with each other."""

    def view(self) -> Iterator[Block]:
        for pair in self.contradictions:
            yield Heading(pair.reason.capitalize(), aside("resolved" if pair.resolved else ""), level=2)
            yield from (pair.newer.item(), pair.older.item())
        if not self.contradictions and not self.omitted:
            yield Text("No contradiction was found.")
        yield from _unexamined(self.unexamined)


class ContradictionSummary(Document, kw_only=True):
    """Counts of the pairs of notes that may contradict each other."""

    open: int
    resolved: int
    by_reason: dict[str, int]
    """The number of unresolved pairs for each reason."""
    unexamined: int
    """How many older notes were compared only with the newest notes, and not with each other."""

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
    """How a decision turned out, and how that changed the confidence of the learnings linked to it."""

    id: str
    outcome: str
    learnings: list[ConfidenceChange]

    def view(self) -> Iterator[Block]:
        yield Text(name(self.id), f": outcome recorded as {self.outcome}.")
        yield from (change.item() for change in self.learnings)


class Decay(Trimmable, kw_only=True):
    """The learnings that lose confidence because they have not been used."""

    applied: bool
    """True if the confidences were lowered, and false for a preview."""
    count: int
    learnings: list[ConfidenceChange]
    """The affected learnings, starting with the one that has gone unused the longest."""

    def view(self) -> Iterator[Block]:
        yield Text(
            f"{counted(self.count, 'learning')} {'lost' if self.applied else 'would lose'} confidence."
        )
        yield from (change.item() for change in self.learnings)


class DecayStats(Document, kw_only=True):
    """Counts of unused learnings, with the settings that lower their confidence over time."""

    learnings: int
    idle: int
    """How many learnings have gone unused for longer than `decayDays`."""
    due: int
    """How many learnings would lose confidence if decay were applied now."""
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
