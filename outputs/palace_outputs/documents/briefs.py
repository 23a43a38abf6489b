"""Documents that tell an agent where things stand."""

from collections.abc import Iterator

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Text, bad, dim, name
from palace_outputs.document import Part, Trimmable
from palace_outputs.documents.guidance import Guidance, guidance_section
from palace_outputs.documents.history import Lessons, lessons_view
from palace_outputs.documents.notes import Note, notes_section
from palace_outputs.documents.sessions import Activity, Conflict, Handoff, Session, WorktreeChanges, section
from palace_outputs.phrases import aside, counted


def _generated_notice(evidence: str) -> Iterator[Block]:
    if evidence:
        advice = "Edits will be overwritten: change its source and generate it again."
        yield Text(bad("This file is generated"), f", according to {evidence}. {advice}")


class HotSpot(Part, kw_only=True):
    """A file with many recent edits or failures."""

    path: str
    edits: int
    failures: int

    def item(self) -> Item:
        failures = counted(self.failures, "failure") if self.failures else ""
        return Item(name(self.path), aside(counted(self.edits, "edit"), failures))


class Brief(Trimmable, kw_only=True):
    """An overview of current work: other agents, unfinished tasks, notes and often-edited files."""

    handoffs: list[Handoff]
    """The tasks that agents have left for others and that are not yet completed."""
    agents: list[Session]
    """The sessions of the other agents that are working now."""
    recent_sessions: list[Session]
    notes: list[Note]
    notes_in_doubt: list[Note]
    """The notes whose code has changed or disappeared since they were written."""
    hot_spots: list[HotSpot]
    conflicts: list[Conflict]
    """The other worktrees' changes to files that this one has changed too."""
    worktrees: list[WorktreeChanges]

    def view(self) -> Iterator[Block]:
        blocks = list(self._sections())
        yield from blocks
        if not blocks and not self.omitted:
            yield Text("No handoffs, other agents or notes to report.")

    def _sections(self) -> Iterator[Block]:
        yield from section("Handoffs", self.handoffs)
        yield from section("Active agents", self.agents)
        yield from section("Conflicts", self.conflicts)
        yield from section("Changed in other worktrees", self.worktrees)
        yield from section("Recent sessions", self.recent_sessions)
        yield from section("Notes", self.notes)
        yield from section("Notes in doubt", self.notes_in_doubt)
        yield from section("Hot spots", self.hot_spots)


class WakeUp(Brief, kw_only=True):
    """The id of a session that has just started, with an overview of current work."""

    session_id: str
    resumed: str | None
    """The id of the handoff that this session accepted, if any. That handoff comes first in `handoffs`."""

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
    """An overview of the work and notes that concern one file, room or task, or the whole workspace."""

    context: str
    subject: str
    style: str
    generated: str = ""
    """What shows that the file is generated, such as `.gitattributes`. It is empty for any other file."""
    actions: list[str]
    """Suggested first steps. It is filled only when `style` is `actionable`."""

    def view(self) -> Iterator[Block]:
        yield Heading(f"Briefing on the {self.context}", ": " if self.subject else "", self.subject)
        yield from _generated_notice(self.generated)
        if self.actions:
            yield from map(Item, self.actions)
        else:
            yield from super().view()


class FileBrief(Trimmable, kw_only=True):
    """One file's recent edits and failures, with the notes and unfinished tasks that concern it."""

    path: str
    editable: bool
    generated: str = ""
    """What shows that the file is generated, such as `.gitattributes`. It is empty for any other file."""
    edits: int
    failures: int
    conflicts: list[Conflict]
    handoffs: list[Handoff]
    """The unfinished handoffs whose sessions edited this file."""
    notes: list[Note]
    recent_failures: list[Activity]
    recent_edits: list[Activity]
    """The recent edits of this file that were not logged as failures."""

    def view(self) -> Iterator[Block]:
        yield Heading(name(self.path))
        if not self.editable:
            yield Text(bad("A guardrail forbids editing this file."))
        yield from _generated_notice(self.generated)
        yield Text(f"Logged: {counted(self.edits, 'edit')}, {counted(self.failures, 'failure')}.")
        yield from section("Conflicts", self.conflicts)
        yield from section("Handoffs", self.handoffs)
        yield from section("Notes", self.notes)
        yield from section("Recent failures", self.recent_failures)
        yield from section("Recent edits", self.recent_edits)


class EditContext(Trimmable, kw_only=True):
    """What an agent should know before it edits a file."""

    path: str
    generated: str = ""
    """What shows that the file is generated, such as `.gitattributes`. It is empty for any other file."""
    conflicts: list[Conflict]
    postmortems: list[Note]
    notes: list[Note]
    """The notes that apply, the most specific first: those on the file, its room, the project, then
    personal ones.
    """
    guidance: list[Guidance] = field(default_factory=list)
    """The decision records and rules in the repository that name or cover this code."""

    def view(self) -> Iterator[Block]:
        yield Heading("Before you edit ", name(self.path))
        yield from self._findings()

    def _findings(self) -> Iterator[Block]:
        yield from _generated_notice(self.generated)
        if self.conflicts:
            yield Heading("Being edited by others", level=2)
            yield from (conflict.item() for conflict in self.conflicts)
        yield from guidance_section(self.guidance)
        yield from notes_section("Postmortems", self.postmortems)
        yield from notes_section("Notes", self.notes)


class FileContext(EditContext, kw_only=True):
    """What an agent should know before it edits a file, including whether it may."""

    room: str
    editable: bool
    guardrail: str
    history: Lessons | None = None
    """Earlier reverts and fixes of this file, if any is worth knowing."""

    def view(self) -> Iterator[Block]:
        yield Heading(name(self.path), aside(f"room {self.room}"))
        if self.guardrail:
            yield Text(bad("Do not edit this file."), f" Guardrail: {self.guardrail}.")
        yield from self._findings()
        if not (
            self.guardrail
            or self.conflicts
            or self.postmortems
            or self.notes
            or self.guidance
            or self.omitted
        ):
            yield Text("No guardrail, conflict or note applies.")
        yield from lessons_view(self.history)


class ScopeLevel(Part, kw_only=True):
    scope: str
    name: str
    inherited: bool
    count: int
    notes: list[Note]
    """The first few notes at this level. `count` gives the total."""


class ScopeChain(Trimmable, kw_only=True):
    """The levels from which a file inherits notes: itself, its room, the project and personal memory."""

    path: str
    room: str
    chain: list[ScopeLevel]

    def view(self) -> Iterator[Block]:
        yield Heading(name(self.path), " is in room ", name(self.room))
        for level in self.chain:
            off = "" if level.inherited else "turned off in palace.jsonc"
            yield Heading(
                f"{level.scope} ", name(level.name), aside(counted(level.count, "note"), off), level=2
            )
            yield from (note.item() for note in level.notes)
