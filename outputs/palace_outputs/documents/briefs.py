"""Documents that tell an agent where things stand."""

from collections.abc import Iterator

from palace_outputs.blocks import Block, Heading, Item, Text, bad, dim, name
from palace_outputs.document import Part, Trimmable
from palace_outputs.documents.notes import Note
from palace_outputs.documents.sessions import Activity, Conflict, Handoff, Session, section
from palace_outputs.phrases import aside, counted


class HotSpot(Part, kw_only=True):
    path: str
    edits: int
    failures: int

    def item(self) -> Item:
        failures = counted(self.failures, "failure") if self.failures else ""
        return Item(name(self.path), aside(counted(self.edits, "edit"), failures))


class Brief(Trimmable, kw_only=True):
    handoffs: list[Handoff]
    """The unfinished ones."""
    agents: list[Session]
    """The other live sessions."""
    recent_sessions: list[Session]
    notes: list[Note]
    notes_in_doubt: list[Note]
    hot_spots: list[HotSpot]

    def view(self) -> Iterator[Block]:
        blocks = list(self._sections())
        yield from blocks
        if not blocks and not self.omitted:
            yield Text("No handoffs, other agents or notes to report.")

    def _sections(self) -> Iterator[Block]:
        yield from section("Handoffs", self.handoffs)
        yield from section("Active agents", self.agents)
        yield from section("Recent sessions", self.recent_sessions)
        yield from section("Notes", self.notes)
        yield from section("Notes in doubt", self.notes_in_doubt)
        yield from section("Hot spots", self.hot_spots)


class WakeUp(Brief, kw_only=True):
    session_id: str
    resumed: str | None
    """The handoff that the session accepted, which comes first in `handoffs`."""

    def view(self) -> Iterator[Block]:
        yield Text("Started. sessionId: ", name(self.session_id))
        if self.resumed:
            yield Text(
                "You accepted handoff ", name(self.resumed), ". End with outcome success to complete it."
            )
        yield from self._sections()

    def footnotes(self) -> Iterator[Block]:
        yield from super().footnotes()
        if not self.resumed and any(handoff.status == "open" for handoff in self.handoffs):
            yield Text(dim("To take a handoff, start a session with its id as resume."))


class Briefing(Brief, kw_only=True):
    context: str
    subject: str
    style: str
    actions: list[str]
    """What to do first, for the style `actionable`."""

    def view(self) -> Iterator[Block]:
        yield Heading(f"Briefing on the {self.context}", ": " * bool(self.subject), self.subject)
        if self.actions:
            yield from map(Item, self.actions)
        else:
            yield from super().view()


class FileBrief(Trimmable, kw_only=True):
    path: str
    editable: bool
    edits: int
    failures: int
    conflicts: list[Conflict]
    handoffs: list[Handoff]
    """Unfinished ones whose sessions edited the file."""
    notes: list[Note]
    recent_failures: list[Activity]
    recent_edits: list[Activity]
    """Those that didn't fail."""

    def view(self) -> Iterator[Block]:
        yield Heading(name(self.path))
        if not self.editable:
            yield Text(bad("A guardrail forbids editing this file."))
        yield Text(f"Logged: {counted(self.edits, 'edit')}, {counted(self.failures, 'failure')}.")
        yield from section("Conflicts", self.conflicts)
        yield from section("Handoffs", self.handoffs)
        yield from section("Notes", self.notes)
        yield from section("Recent failures", self.recent_failures)
        yield from section("Recent edits", self.recent_edits)
