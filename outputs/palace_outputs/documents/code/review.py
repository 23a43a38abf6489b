"""What a change may have forgotten. The context pack and the change signal both show it."""

from collections.abc import Collection, Iterator
from typing import Literal

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Text, dim, name
from palace_outputs.document import Part
from palace_outputs.phrases import aside, counted, labelled_names, names

NameChange = Literal["removed", "renamed", "signature", "extended"]

_MOST_NAMES = 8


class RemainingUse(Part, kw_only=True):
    path: str
    line: int
    symbol: str
    """The symbol around the line, if any."""
    text: str
    """The line, or nothing if one of the answer's hunks shows it."""
    certainty: Literal["resolved", "possible", "text"]
    """`possible` may mean something else of the same name. `text` is in a document, comment or string."""

    def item(self) -> Item:
        remark = {"resolved": "", "possible": "possible", "text": "in text"}[self.certainty]
        place = [name(f"{self.path}:{self.line}"), " " if self.symbol else "", name(self.symbol)]
        return Item(*place, aside(remark), ": ", name(self.text) if self.text else "shown above")


class ChangedName(Part, kw_only=True):
    name: str
    path: str
    change: NameChange
    """`extended` is a signature that only gained optional parameters."""
    new_name: str = ""
    uses: list[RemainingUse]
    """For a signature, the uses that the change didn't edit. For a name that is gone, all that remain."""
    more_uses: int = 0
    """How many such uses are not listed."""
    ambiguous_lines: int = 0
    """Other lines with the word that can't be ruled out, but probably mean another definition of it."""

    def view(self) -> Iterator[Block]:
        said = {
            "removed": " was removed, but still stands here",
            "renamed": f" was renamed to `{self.new_name}`, but still stands here",
            "signature": " has a new signature; uses that the diff didn't touch",
            "extended": " gained optional parameters; uses that the diff didn't touch",
        }
        count = f"{len(self.uses)} of {len(self.uses) + self.more_uses:,}" if self.more_uses else ""
        yield Heading(name(self.name), said[self.change], aside(count), level=2)
        yield from (use.item() for use in self.uses)


class Companion(Part, kw_only=True):
    """A file that the change left alone, though it was in `times` of the last `commits` of a changed file."""

    path: str
    changes_with: str
    times: int
    commits: int

    def item(self) -> Item:
        return Item(
            name(self.path), f": in {self.times} of {self.commits} commits to ", name(self.changes_with)
        )


class Review(Part, kw_only=True):
    """What the change may have forgotten."""

    changed_names: list[ChangedName] = field(default_factory=list)
    """The changed signatures, and the removed or renamed names. Those likeliest to break code come first."""
    unchecked_names: int = 0
    """How many more such names there are, whose uses were not searched for or did not fit."""
    usually_changed: list[Companion] = field(default_factory=list)

    def points_beyond(self, paths: Collection[str]) -> bool:
        """Whether it names a file, other than these, that may need an edit."""
        uses = (use.path for each in self.changed_names for use in each.uses)
        return not {*uses, *(each.path for each in self.usually_changed)}.issubset(paths)

    def view(self) -> Iterator[Block]:
        settled = [
            each.name
            for each in self.changed_names
            if not (each.uses or each.more_uses or each.ambiguous_lines)
        ]
        for each in self.changed_names:
            if each.uses or each.more_uses:
                yield from each.view()
        yield from labelled_names("Changed or removed, with no untouched use found", settled, _MOST_NAMES)
        if unsure := [each.name for each in self.changed_names if each.ambiguous_lines]:
            yield Text("Other lines that probably mean a namesake are left out for ", *names(unsure, 3), ".")
        if self.unchecked_names:
            yield Text(dim(f"Uses are not listed for {counted(self.unchecked_names, 'changed name')}."))
        if self.usually_changed:
            yield Heading("Usually change too, but didn't", level=2)
            yield from (each.item() for each in self.usually_changed)
