"""Documents about how code is connected."""

import posixpath
import shlex
from collections.abc import Iterator, Sequence

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Text, dim, name
from palace_outputs.document import Part, Trimmable
from palace_outputs.documents.code.uses import TextCount, unattributed_view
from palace_outputs.phrases import aside, counted, labelled_names, names

_MOST_INDIRECT = 8
"""A view names this many and counts the rest; the JSON has them all."""


class Link(Part, kw_only=True):
    """A related symbol. A caller is located at its call, and a callee or a type at its definition."""

    symbol: str
    path: str
    line: int
    resolved: bool = True
    """True if the link was resolved through imports and types, and false if it is a guess."""
    depth: int = 1
    via: str = ""
    """The intermediate symbol through which this one was reached. It is empty for a direct link."""

    def item(self) -> Item:
        remarks = aside("" if self.resolved else "guess", self.via and f"via {self.via}")
        return Item(name(self.symbol), " " if self.symbol else "", dim(f"{self.path}:{self.line}"), remarks)


class CallMap(Trimmable, kw_only=True):
    """A symbol's callers, callees, base types and subtypes."""

    symbol: str
    path: str
    line: int
    direction: str
    callers: list[Link]
    callees: list[Link]
    bases: list[Link]
    subtypes: list[Link]
    """The types that derive from a type, or the overrides and implementations of a method."""
    others: list[Link]
    """The other definitions that have the same name as this symbol."""
    unattributed: int
    """How many calls of this name, on objects of unknown type, were too uncertain to list even as guesses."""
    mentions: list[Link]
    """The uses that aren't calls, such as a callback or an annotation: one for each symbol that has any."""
    in_text: list[TextCount] = field(default_factory=list)
    """The comments, strings and other files that have the name."""

    def view(self) -> Iterator[Block]:
        yield Heading(name(self.symbol), " in " if self.symbol else "", name(f"{self.path}:{self.line}"))
        if self.direction != "down":
            yield from _section("Callers", self.callers, always="callers" not in self.omitted)
        yield from _section("Used without a call", self.mentions)
        if self.unattributed:
            yield Text(
                dim(f"Not listed: {counted(self.unattributed, 'call')} of this name on unknown types.")
            )
        if not self.callers and not self.mentions:
            yield from unattributed_view(self.in_text, self.omitted.get("inText", 0))
        if self.direction != "up":
            yield from _section("Calls", self.callees, always="callees" not in self.omitted)
        yield from _section("Bases", self.bases)
        yield from _section("Subtypes and overrides", self.subtypes)
        yield from _section("Other definitions (choose one by its file)", self.others)


class Dependent(Part, kw_only=True, omit_defaults=True):
    path: str
    depth: int
    """The distance from the target: 1 if this file uses it directly, 2 if it uses a file at depth 1, and so
    on.
    """
    resolved: bool = True
    """False if the file has the name, but Palace could not tell what it refers to there."""


class Impact(Trimmable, kw_only=True):
    """What could be affected by changing a file, a folder or a symbol."""

    target: str
    dependents: list[Dependent]
    tests: list[str]
    """The tests to run, those most likely to fail first."""
    test_commands: list[str] = field(default_factory=list)
    """Shell commands that run those tests with the project's own runner, each from the repository's root."""
    rooms: list[str]
    """The rooms that hold the target and the files that use it directly."""
    changed_together: list[str]
    in_text: list[TextCount] = field(default_factory=list)
    """The other files that have the name in comments, strings or text that isn't code."""
    others: int = 0
    """On how many lines the word was shown to mean something else."""
    unsearched: int = 0
    """How many files were not searched, because they are secret, do-not-touch or unreadable."""
    unfollowed: int = 0
    """For how many symbols the search for further dependents stopped, because there were so many."""

    def view(self) -> Iterator[Block]:
        yield Heading("Impact of ", name(self.target))
        yield from tests_view(self.tests, self.test_commands)
        together = [path for path in self.changed_together if path not in self.tests]
        yield from labelled_names("Usually changed with it", together)
        yield from labelled_names("Rooms", self.rooms)
        yield from dependents_view([each for each in self.dependents if each.path not in self.tests])
        if not self.dependents and "dependents" not in self.omitted:
            is_certain = not (
                self.in_text or self.others or self.unsearched or self.unfollowed or self.omitted
            )
            yield Text("No other file depends on it." if is_certain else "No use was found in another file.")
        if self.unfollowed:
            yield Text(dim(f"The users of {counted(self.unfollowed, 'more symbol')} were not followed."))
        yield from unattributed_view(
            self.in_text, self.omitted.get("inText", 0), self.others, self.unsearched
        )


class Import(Part, kw_only=True):
    file: str
    module: str
    line: int
    paths: list[str]
    """The files to which the import resolves. It is empty for a module from outside the repository."""


class Dependencies(Trimmable, kw_only=True):
    """The imports of one or more files."""

    imports: list[Import]
    unimported: list[str]
    """The files that are used without being imported, such as others in the same package."""

    def view(self) -> Iterator[Block]:
        for file in dict.fromkeys(entry.file for entry in self.imports):
            yield Heading("Imports of ", name(file))
            own = [entry for entry in self.imports if entry.file == file]
            yield from (Item(name(e.module), f" is {', '.join(e.paths)}") for e in own if e.paths)
            yield from labelled_names("From outside", [entry.module for entry in own if not entry.paths])
        yield from labelled_names("Used without an import", self.unimported)
        if not self.imports and not self.unimported:
            yield Text("No imports.")


def tests_view(tests: Sequence[str], commands: Sequence[str], most: int | None = None) -> Iterator[Block]:
    """Show the commands, and before them only the tests whose paths they don't spell out."""
    shown = commands[:most]
    spelled = {path for command in shown for path in _paths_in(command)}
    if rest := [test for test in tests if test not in spelled]:
        label = "Tests to run: " if len(rest) == len(tests) else "Tests to run, besides those below: "
        yield Text(label, *names(rest, most))
    elif shown:
        yield Text("Tests to run:")
    yield from (Item(name(command)) for command in shown)
    if len(commands) > len(shown):
        yield Text(dim(f"And {counted(len(commands) - len(shown), 'more command')}."))


def _paths_in(command: str) -> list[str]:
    """Read each word as a path from the folder in which the command runs."""
    is_elsewhere = command.startswith("(cd ")
    try:
        words = shlex.split(command[1:-1] if is_elsewhere else command)
    except ValueError:  # a budget or a mask cut the command inside its quotes
        return []
    return [posixpath.normpath(posixpath.join(words[1] if is_elsewhere else "", word)) for word in words]


def dependents_view(dependents: Sequence[Dependent], most_direct: int | None = None) -> Iterator[Block]:
    direct = [dependent for dependent in dependents if dependent.depth == 1]
    yield from labelled_names("Used directly by", [d.path for d in direct if d.resolved], most_direct)
    yield from labelled_names("Possibly used by", [d.path for d in direct if not d.resolved], most_direct)
    yield from labelled_names(
        "Used indirectly by", [d.path for d in dependents if d.depth > 1], _MOST_INDIRECT
    )


def _section(title: str, links: list[Link], *, always: bool = False) -> Iterator[Block]:
    if links:
        yield Heading(title, level=2)
        yield from (link.item() for link in links)
    elif always:
        yield Text(f"{title}: none found.")
