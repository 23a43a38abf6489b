"""The few shapes that a view is made of. All their text is literal: each rendering escapes it its own way."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Style = Literal["plain", "name", "dim", "good", "bad"]
"""`name` is for what a reader may copy: a path, a symbol, a signature or a command."""

MASK = "[REDACTED]"
"""What an answer shows in place of a secret."""
MASK_NOTICE = f"{MASK} masks a secret: don't copy it into an edit"


class Span(NamedTuple):
    text: str
    style: Style = "plain"


class Line:
    """One line of styled text."""

    def __init__(self, *parts: str | Span) -> None:
        spans = (Span(part) if isinstance(part, str) else part for part in parts)
        self.spans = [span for span in spans if span.text]


class Text(Line):
    """A paragraph."""


class Item(Line):
    """An entry of a list."""


class Heading(Line):
    def __init__(self, *parts: str | Span, level: int = 1) -> None:
        super().__init__(*parts)
        self.level = level


class Fields(NamedTuple):
    """Labelled values. Those that are empty are not shown."""

    values: dict[str, str | Span | None]


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[str | Span]]


class Code(NamedTuple):
    lines: Sequence[str]
    start_line: int
    language: str = ""
    symbol: str = ""
    masked: bool = False


class Diff(NamedTuple):
    """A hunk of a unified diff. Each line starts with a space, `-` or `+`, or with `\\` for a remark."""

    header: str
    lines: Sequence[str]
    masked: bool = False


Block = Text | Item | Heading | Fields | Table | Code | Diff


def with_mask_notice(blocks: list[Block]) -> list[Block]:
    """Add a last line if a line outside code blocks has a mask. A block of code says so in its caption."""
    lines = (block for block in blocks if isinstance(block, Line))
    if any(span.style == "name" and MASK in span.text for line in lines for span in line.spans):
        return [*blocks, Text(dim(f"Here {MASK_NOTICE}."))]
    return blocks


def name(text: str) -> Span:
    return Span(text, "name")


def dim(text: str) -> Span:
    return Span(text, "dim")


def good(text: str) -> Span:
    return Span(text, "good")


def bad(text: str) -> Span:
    return Span(text, "bad")


def as_span(value: str | Span) -> Span:
    return Span(value) if isinstance(value, str) else value
