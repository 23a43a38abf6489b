"""Code that was asked for by its name or by its lines."""

from collections.abc import Iterator, Sequence

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Text, dim, name
from palace_outputs.document import Excerpt, Part, Trimmable
from palace_outputs.documents.guidance import Guidance, guidance_section
from palace_outputs.documents.history import Lessons, lessons_view
from palace_outputs.documents.notes import Note, notes_section
from palace_outputs.phrases import aside, labelled_names, line_range


class Section(Part, kw_only=True):
    """A range of lines that is not shown, and can be asked for as `path:first-last`."""

    start_line: int
    end_line: int
    label: str
    """The name of the member that these lines define, or else their first line."""


def outline_view(sections: Sequence[Section]) -> Iterator[Block]:
    if sections:
        yield Text("Not shown (ask for path:first-last):")
    for section in sections:
        yield Item(dim(f"{line_range(section.start_line, section.end_line)} "), name(section.label))


class Source(Part, kw_only=True, omit_defaults=True):
    path: str
    editable: bool
    source: Excerpt
    outline: list[Section] = field(default_factory=list)
    """The rest of what was asked for, if the whole did not fit the token budget."""
    notes: list[Note] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    """The first few other definitions of the same name, each as `path:first-last`."""
    history: Lessons | None = None
    """Earlier reverts and fixes of these lines, if any is worth knowing."""


class Sources(Trimmable, kw_only=True):
    """The code of several symbols or ranges of lines, in the order in which they were asked for."""

    sources: list[Source]
    errors: list[str]
    """For each item that could not be found, the cause and the remedy."""
    guidance: list[Guidance] = field(default_factory=list)
    """The decision records and rules in the repository that name or cover this code."""

    def view(self) -> Iterator[Block]:
        path = None
        for each in self.sources:
            if each.path != path:
                yield Heading(name(path := each.path), aside("" if each.editable else "read-only"), level=2)
            yield each.source.code(each.path)
            yield from outline_view(each.outline)
            yield from labelled_names("Also defined at", each.others)
            yield from notes_section("Notes", each.notes)
            yield from lessons_view(each.history)
        yield from guidance_section(self.guidance)
        if self.errors:
            yield Heading("Not found by name", level=2)
            yield from map(Item, self.errors)
