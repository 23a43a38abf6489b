"""The answer of `palace symbols`."""

from collections.abc import Iterator

from palace_outputs.blocks import Block, Heading, Item, Text, dim, name
from palace_outputs.document import Document, Part
from palace_outputs.phrases import line_range


class SymbolSpan(Part, kw_only=True):
    symbol: str
    kind: str
    first_line: int
    """The first line of the definition, including its decorators."""
    last_line: int


class SymbolLines(Document, kw_only=True):
    """The symbols of a file as it is on disk, and the lines that each covers."""

    path: str
    symbols: list[SymbolSpan]
    """By first line, the outer before the inner. An overloaded name has an entry for each definition."""

    def view(self) -> Iterator[Block]:
        yield Heading(name(self.path))
        if not self.symbols:
            yield Text("Palace reads no symbol in this file.")
        for span in self.symbols:
            lines = line_range(span.first_line, span.last_line)
            yield Item(dim(f"{lines} "), name(span.symbol), dim(f" {span.kind}"))
