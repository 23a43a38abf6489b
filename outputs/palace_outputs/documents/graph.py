"""Documents about how code is connected."""

from collections.abc import Iterator, Sequence

from palace_outputs.blocks import Block, Heading, Item, Text, dim, name
from palace_outputs.document import Part, Trimmable
from palace_outputs.phrases import aside, counted, labelled_names

_MOST_INDIRECT = 8
"""A view names this many and counts the rest; the JSON has them all."""


class Link(Part, kw_only=True):
    """A caller, at the line of its call; or a callee or a type, at its definition."""

    symbol: str
    path: str
    line: int
    resolved: bool = True
    """False for a guess."""
    depth: int = 1
    via: str = ""
    """The symbol through which it was reached, when that is not the one asked about."""

    def item(self) -> Item:
        remarks = aside("guess" * (not self.resolved), self.via and f"via {self.via}")
        return Item(name(self.symbol), " " * bool(self.symbol), dim(f"{self.path}:{self.line}"), remarks)


class CallMap(Trimmable, kw_only=True):
    symbol: str
    path: str
    line: int
    direction: str
    callers: list[Link]
    callees: list[Link]
    bases: list[Link]
    subtypes: list[Link]
    others: list[Link]
    """Other definitions of the same name."""
    unattributed: int
    """Calls of this name on receivers of unknown type, too uncertain to list even as guesses."""
    mentions: list[Link]
    """For a function with no callers, the lines that name it without calling it, by their text alone."""

    def view(self) -> Iterator[Block]:
        yield Heading(name(self.symbol), " in " * bool(self.symbol), name(f"{self.path}:{self.line}"))
        if self.direction != "down":
            yield from _section("Callers", self.callers, always="callers" not in self.omitted)
        yield from _section("Named without a call, perhaps as a callback", self.mentions)
        if self.unattributed:
            yield Text(
                dim(f"Not listed: {counted(self.unattributed, 'call')} of this name on unknown types.")
            )
        if self.direction != "up":
            yield from _section("Calls", self.callees, always="callees" not in self.omitted)
        yield from _section("Bases", self.bases)
        yield from _section("Subtypes", self.subtypes)
        yield from _section("Other definitions (choose one by its file)", self.others)


class Dependent(Part, kw_only=True):
    path: str
    depth: int
    """1 uses it directly, 2 uses one of those, and so on."""


class Impact(Trimmable, kw_only=True):
    target: str
    dependents: list[Dependent]
    tests: list[str]
    """Likeliest to fail first."""
    rooms: list[str]
    """Its own, and those of its direct dependents."""
    changed_together: list[str]

    def view(self) -> Iterator[Block]:
        yield Heading("Impact of ", name(self.target))
        yield from labelled_names("Tests to run", self.tests)
        yield from labelled_names("Usually changed with it", self.changed_together)
        yield from labelled_names("Rooms", self.rooms)
        yield from dependents_view(self.dependents)
        if not self.dependents and "dependents" not in self.omitted:
            yield Text("No other file depends on it.")


class Import(Part, kw_only=True):
    file: str
    module: str
    line: int
    paths: list[str]
    """Empty for a module from outside the repository."""


class Dependencies(Trimmable, kw_only=True):
    imports: list[Import]
    unimported: list[str]
    """Files that are used without an import, as within one package."""

    def view(self) -> Iterator[Block]:
        for file in dict.fromkeys(entry.file for entry in self.imports):
            yield Heading("Imports of ", name(file))
            own = [entry for entry in self.imports if entry.file == file]
            yield from (Item(name(e.module), f" is {', '.join(e.paths)}") for e in own if e.paths)
            yield from labelled_names("From outside", [entry.module for entry in own if not entry.paths])
        yield from labelled_names("Used without an import", self.unimported)
        if not self.imports and not self.unimported:
            yield Text("No imports.")


def dependents_view(dependents: Sequence[Dependent], most_direct: int | None = None) -> Iterator[Block]:
    yield from labelled_names("Used directly by", [d.path for d in dependents if d.depth == 1], most_direct)
    yield from labelled_names(
        "Used indirectly by", [d.path for d in dependents if d.depth > 1], _MOST_INDIRECT
    )


def _section(title: str, links: list[Link], *, always: bool = False) -> Iterator[Block]:
    if links:
        yield Heading(title, level=2)
        yield from (link.item() for link in links)
    elif always:
        yield Text(f"{title}: none found.")
