"""The overview: what a newcomer to a project needs first."""

from collections.abc import Iterator
from itertools import groupby
from typing import Literal, get_args

from palace_outputs.blocks import Block, Heading, Item, Span, Text, as_span, dim, name
from palace_outputs.document import Part
from palace_outputs.documents.code.search import Rooms
from palace_outputs.phrases import aside, labelled_names
from palace_outputs.tokens import estimate_tokens

Purpose = Literal["build", "test", "lint", "run"]
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)

_ROOM_TOKENS = 700
"""The view describes rooms until they have taken this much, and only names the rest."""
_MOST_WITH_DEPENDENCIES = 10


class Command(Part, kw_only=True):
    """A shell command, to be run from the project's root. Palace has not run it."""

    purpose: Purpose
    command: str
    source: str
    """The file that gives the command, or that sets up the tool whose usual command it is."""


class Overview(Rooms, kw_only=True):
    """What a project is, how to work on it, and its rooms, the weightiest first."""

    summary: str
    commands: list[Command]
    entry_points: list[str]
    """The files where the project's programs start, or where its libraries are entered."""
    documents: list[str]
    """The documents to read first."""

    def view(self) -> Iterator[Block]:
        if not self.rooms and not self.omitted:
            yield from super().view()
            return
        if self.summary:
            yield Text(self.summary)
        yield from labelled_names("Read first", self.documents)
        yield from labelled_names("Entry points", self.entry_points)
        yield Heading("Commands", aside("from the project's files; not run"), level=2)
        yield from self._commands()
        yield Heading("Rooms", level=2)
        yield from self._rooms()

    def terminal_view(self) -> Iterator[Block]:
        return self.view()

    def _commands(self) -> Iterator[Block]:
        for purpose, commands in groupby(self.commands, lambda command: command.purpose):
            parts: list[str | Span] = []
            for source, same in groupby(commands, lambda command: command.source):
                for command in same:
                    parts += [", " if parts else f"{purpose}: ", name(command.command)]
                parts.append(aside(source))
            yield Item(*parts)
        found = {command.purpose for command in self.commands}
        if (absent := [each for each in PURPOSES if each not in found]) and not self.omitted.get("commands"):
            yield Item(dim(f"None found for: {', '.join(absent)}."))

    def _rooms(self) -> Iterator[Block]:
        dependencies = 3 if len(self.rooms) <= _MOST_WITH_DEPENDENCIES else 0
        spent = 0
        for position, room in enumerate(self.rooms):
            if spent > _ROOM_TOKENS:
                yield from labelled_names("Other rooms", [room.name for room in self.rooms[position:]])
                return
            said = "" if room.summary == self.summary else room.summary
            parts = [name(room.name), f": {said} " if said else ": ", *room.doors(dependencies)]
            spent += 2 + estimate_tokens("".join(as_span(part).text for part in parts))
            yield Item(*parts)
