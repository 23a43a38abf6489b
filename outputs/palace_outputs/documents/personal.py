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
    """The name of the linked workspace that holds the learning. It is empty for personal memory."""


class LinkedWorkspace(Part, kw_only=True):
    name: str
    path: str
    learnings: int
    problem: str
    """Why the workspace's memory can't be read. It is empty if it can be."""

    def item(self) -> Item:
        state = bad(f" {self.problem}") if self.problem else aside(counted(self.learnings, "learning"))
        return Item(f"{self.name}: ", name(self.path), state)


class CorridorLearnings(Trimmable, kw_only=True):
    """Learnings from your personal memory and from the other workspaces that you have linked."""

    learnings: list[CorridorLearning]
    unreadable: list[LinkedWorkspace]

    def view(self) -> Iterator[Block]:
        for each in self.learnings:
            yield Item(each.content, aside(each.id, f"{each.confidence:.0%}", each.workspace or "personal"))
        if not self.learnings and not self.omitted:
            yield Text("No learning was found in the corridor.")
        yield from (workspace.item() for workspace in self.unreadable)


class CorridorLinks(Trimmable, kw_only=True):
    """The other workspaces whose learnings you have linked."""

    workspaces: list[LinkedWorkspace]

    def view(self) -> Iterator[Block]:
        yield from (workspace.item() for workspace in self.workspaces)
        if not self.workspaces and not self.omitted:
            yield Text("No workspace is linked. To link one: ", name("palace corridor link NAME PATH"))


class CorridorStats(Trimmable, kw_only=True):
    """Counts of the learnings in personal memory and in each linked workspace."""

    learnings: int
    """How many learnings are in personal memory."""
    workspaces: list[LinkedWorkspace]

    def view(self) -> Iterator[Block]:
        yield Text(f"{counted(self.learnings, 'personal learning')}.")
        yield from (workspace.item() for workspace in self.workspaces)
