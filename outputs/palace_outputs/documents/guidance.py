"""What a team has written about some code, as a part of other documents."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, bad, name
from palace_outputs.document import Part
from palace_outputs.phrases import aside


class Guidance(Part, kw_only=True, omit_defaults=True):
    """A decision record or a rule from a file of the repository. It is not a record in memory."""

    kind: Literal["decision", "rule"]
    source: str
    """The file that holds it."""
    text: str
    """The rule, or the record's title and decision. If it ends with an ellipsis, the file has more."""
    status: str = ""
    """For a decision that is not in force, such as `proposed`, `rejected` or `superseded by ADR 7`."""
    gone: list[str] = field(default_factory=list)
    """The first few paths that the record names and that don't exist, if they put it in doubt."""

    def item(self) -> Item:
        doubt = f" (in doubt: {', '.join(self.gone)} not found)" if self.gone else ""
        return Item(name(self.source), aside(self.status), f": {self.text}", bad(doubt))


def guidance_section(entries: Sequence[Guidance]) -> Iterator[Block]:
    if entries:
        yield Heading("The team wrote", level=2)
        yield from (entry.item() for entry in entries)
