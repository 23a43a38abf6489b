"""Documents about memory that crosses projects."""

from collections.abc import Iterator

from palace_outputs.blocks import Block, Item, Text, bad, name
from palace_outputs.document import Part, Trimmable
from palace_outputs.phrases import aside, counted


class CorridorLearning(Part, kw_only=True):
    id: str
    content: str
    confidence: float
    workspace: str
    """The linked workspace that holds it. Empty for personal memory."""


class LinkedWorkspace(Part, kw_only=True):
    name: str
    path: str
    learnings: int
    problem: str
    """Why it can't be read. Empty when it can."""

    def item(self) -> Item:
        state = bad(f" {self.problem}") if self.problem else aside(counted(self.learnings, "learning"))
        return Item(f"{self.name}: ", name(self.path), state)


class CorridorLearnings(Trimmable, kw_only=True):
    learnings: list[CorridorLearning]
    unreadable: list[LinkedWorkspace]

    def view(self) -> Iterator[Block]:
        for each in self.learnings:
            yield Item(each.content, aside(each.id, f"{each.confidence:.0%}", each.workspace or "personal"))
        if not self.learnings and not self.omitted:
            yield Text("No learning was found in the corridor.")
        yield from (workspace.item() for workspace in self.unreadable)


class CorridorLinks(Trimmable, kw_only=True):
    workspaces: list[LinkedWorkspace]

    def view(self) -> Iterator[Block]:
        yield from (workspace.item() for workspace in self.workspaces)
        if not self.workspaces and not self.omitted:
            yield Text("No workspace is linked. To link one: ", name("palace corridor link NAME PATH"))


class CorridorStats(Trimmable, kw_only=True):
    learnings: int
    """In personal memory."""
    workspaces: list[LinkedWorkspace]

    def view(self) -> Iterator[Block]:
        yield Text(f"{counted(self.learnings, 'personal learning')}.")
        yield from (workspace.item() for workspace in self.workspaces)
