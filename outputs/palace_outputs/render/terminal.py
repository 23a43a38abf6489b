"""Documents as terminal text, in plain ANSI codes: importing rich would take as long as a whole check."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from palace_outputs.blocks import (
    MASK_NOTICE,
    Block,
    Code,
    Fields,
    Heading,
    Item,
    Span,
    Table,
    Text,
    as_span,
    dim,
    with_mask_notice,
)
from palace_outputs.document import Document
from palace_outputs.phrases import one_line, visible

_ANSI = {"plain": "", "name": "36", "dim": "2", "good": "32", "bad": "31"}
_BOLD = "1"
_WORD = re.compile(r" +|[^ ]+")
_NARROWEST = 20


def to_terminal(document: Document, color: bool, width: int) -> str:
    return blocks_to_terminal(
        with_mask_notice([*document.terminal_view(), *document.footnotes()]), color, width
    )


def blocks_to_terminal(blocks: Iterable[Block], color: bool, width: int) -> str:
    screen = _Screen(color, width)
    lines: list[str] = []
    previous: Block | None = None
    for block in blocks:
        if drawn := list(screen.draw(block)):
            lines += [""] * _wants_gap(previous, block) + drawn
            previous = block
    return "\n".join(lines)


def _wants_gap(previous: Block | None, block: Block) -> bool:
    if previous is None or isinstance(previous, Heading):
        return False
    if isinstance(block, Text):
        return not isinstance(previous, Text)
    return isinstance(block, Heading | Table)


def _columns(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in text if not unicodedata.combining(c))


class _Screen:
    def __init__(self, color: bool, width: int) -> None:
        self.color = color
        self.width = max(width, _NARROWEST)

    def draw(self, block: Block) -> Iterator[str]:
        match block:
            case Heading():
                yield from self._wrap(block.spans, "  " * (block.level - 1), bold=True)
            case Text():
                yield from self._wrap(block.spans, "")
            case Item():
                yield from self._wrap(block.spans, "  ", hang=2)
            case Fields():
                filled = [(dim(label), as_span(value)) for label, value in block.values.items() if value]
                yield from self._grid([row for row in filled if row[1].text])
            case Table() if block.rows:
                yield from self._grid([[dim(title) for title in block.header], *block.rows])
            case Code() if block.lines:
                yield from self._code(block)

    def _paint(self, span: Span, bold: bool = False) -> str:
        codes = [_BOLD * (bold and span.style != "dim"), _ANSI[span.style]]
        if not (self.color and any(codes) and span.text.strip()):
            return span.text
        return f"\x1b[{';'.join(filter(None, codes))}m{span.text}\x1b[0m"

    def _wrap(self, spans: Sequence[Span], lead: str, *, hang: int = 0, bold: bool = False) -> Iterator[str]:
        """Breaks at spaces, and never inside a name, which must survive being copied."""
        room = max(self.width - len(lead) - hang, _NARROWEST)
        rows: list[list[Span]] = [[]]
        used = 0
        for span in spans:
            text = one_line(span.text)
            for word in [text] if span.style == "name" else _WORD.findall(text):
                row = rows[-1]
                if used + _columns(word) > room and word.strip() and row and row[-1].text.endswith(" "):
                    rows.append(row := [])
                    used = 0
                joined = row.pop().text if row and row[-1].style == span.style else ""
                row.append(Span(joined + word, span.style))
                used += _columns(word)
        for number, row in enumerate(rows):
            indent = lead + " " * (hang if number else 0)
            yield (indent + "".join(self._paint(span, bold) for span in row)).rstrip()

    def _grid(self, rows: Sequence[Sequence[str | Span]]) -> Iterator[str]:
        """Aligned columns, of which the last one wraps."""
        cells = [[Span(one_line(span.text), span.style) for span in map(as_span, row)] for row in rows]
        widths = [max(_columns(cell.text) for cell in column) + 2 for column in zip(*cells, strict=True)][:-1]
        margin = 2 + sum(widths)
        for *leading, last in cells:
            padded = (
                self._paint(cell) + " " * (width - _columns(cell.text))
                for cell, width in zip(leading, widths, strict=True)
            )
            first, *rest = self._wrap([last], " " * margin)
            yield ("  " + "".join(padded) + first[margin:]).rstrip()
            yield from rest

    def _code(self, code: Code) -> Iterator[str]:
        gutter = max(len(str(code.start_line + len(code.lines) - 1)), 4) + 3
        notice = f" ({MASK_NOTICE})" if code.masked else ""
        yield " " * gutter + self._paint(dim(f" ┌ {one_line(code.symbol)}".rstrip() + notice))
        for number, line in enumerate(code.lines, code.start_line):
            text = self._clip(visible(line.removesuffix("\r").expandtabs(4)), self.width - gutter - 3)
            yield f"{self._paint(dim(f'{number:>{gutter}} │'))} {text}".rstrip()

    @staticmethod
    def _clip(text: str, room: int) -> str:
        if _columns(text) <= room:
            return text
        text = text[: room - 1]
        while _columns(text) >= room:
            text = text[:-1]
        return text + "…"
