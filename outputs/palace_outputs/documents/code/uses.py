"""The document that lists where a name is used."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Text, dim, name
from palace_outputs.document import Part, Trimmable
from palace_outputs.phrases import aside, counted, labelled_names

UseKind = Literal["call", "value", "write", "type", "import", "extends", "implements", "overrides"]

_KINDS_WORTH_SAYING = ("write", "extends", "implements", "overrides")
_MOST_TEXT_FILES = 12


class Use(Part, kw_only=True, omit_defaults=True):
    """One line that uses the symbol."""

    path: str
    line: int
    symbol: str
    """The symbol that encloses the line. It is empty at the top level of a file."""
    kind: UseKind
    resolved: bool
    """False for a possible use: the word stands there, and Palace could not tell what it refers to."""
    text: str
    """The line, without its indentation. A very long one is cut around the name."""
    masked: bool = False
    """True when `[REDACTED]` stands for a secret in the text."""


class TextCount(Part, kw_only=True):
    path: str
    count: int
    """How many of the file's lines have the name."""


class Uses(Trimmable, kw_only=True):
    """Every line on which a symbol's name stands: its uses are listed, and the other lines are counted."""

    symbol: str
    path: str
    line: int
    uses: list[Use]
    """Source comes before tests, and resolved uses before possible ones."""
    total: int
    """How many uses there are, listed or not."""
    possible: int = 0
    """How many of them are only possible."""
    offset: int = 0
    """How many uses were skipped before the first that is listed."""
    others: int
    """On how many lines the word was shown to mean something else."""
    in_text: list[TextCount]
    """Comments, strings, other languages and files that aren't code. Other spellings count too."""
    unsearched: int = 0
    """How many files were not searched, because they are secret, do-not-touch or unreadable."""
    namesakes: list[str] = field(default_factory=list)
    """Other definitions of the name, each as path:line, which can be given in place of the name."""

    def view(self) -> Iterator[Block]:
        total = counted(self.total, "use") + (f", {self.possible:,} only possible" if self.possible else "")
        yield Text(name(self.symbol), " at ", name(f"{self.path}:{self.line}"), f": {total}.")
        previous: Use | None = None
        for use in self.uses:
            if not previous or (previous.path, previous.resolved) != (use.path, use.resolved):
                yield Heading(name(use.path), aside("" if use.resolved else "possible"), level=2)
                previous = None
            # A symbol is named once for a run of its lines, and not when the line itself says it.
            is_new = (not previous or previous.symbol != use.symbol) and use.symbol not in use.text
            kind = f" ({use.kind})" if use.kind in _KINDS_WORTH_SAYING else ""
            yield Item(
                str(use.line),
                " " if is_new else "",
                name(use.symbol if is_new else ""),
                f"{kind}: ",
                name(use.text),
            )
            previous = use
        if (listed := self.offset + len(self.uses)) < self.total:
            yield Text(f"{self.total - listed:,} more: ask with offset {listed}.")
        yield from unattributed_view(
            self.in_text, self.omitted.get("inText", 0), self.others, self.unsearched
        )
        if not (self.total or self.in_text or self.others or self.unsearched or self.omitted):
            yield Text("The word stands nowhere else that was searched.")
        yield from labelled_names("Other definitions", self.namesakes)

    def footnotes(self) -> Iterator[Block]:
        """The view says what was left out, and how to get it."""
        yield from ()


def unattributed_view(
    in_text: Sequence[TextCount], unlisted: int, others: int = 0, unsearched: int = 0
) -> Iterator[Block]:
    """Account for the places where a name stands that are not listed as its uses."""
    shown, more = in_text[:_MOST_TEXT_FILES], max(0, len(in_text) - _MOST_TEXT_FILES) + unlisted
    parts = [part for each in shown for part in (", ", name(each.path), f" ({each.count})")]
    rest = f" and {counted(more, 'more file')}" if shown else counted(more, "file")
    if shown or more:
        yield Text("In comments, strings and other files: ", *parts[1:], rest if more else "", ".")
    if others:
        yield Text(dim(f"On {counted(others, 'more line')} the word means something else."))
    if unsearched:
        yield Text(dim(f"Not searched: {counted(unsearched, 'secret, excluded or unreadable file')}."))
