"""Documents as compact Markdown. Agents read it, so it escapes only what a parser would take for markup."""

import functools
import re
from collections.abc import Iterable

from palace_outputs.blocks import (
    MASK_NOTICE,
    Block,
    Code,
    Diff,
    Fields,
    Heading,
    Item,
    Span,
    Table,
    Text,
    as_span,
    with_mask_notice,
)
from palace_outputs.document import Document
from palace_outputs.phrases import line_range, one_line

_INLINE_MARKUP = re.compile(
    r"""
      (?P<harmless> (?<=[^\W_]) _+ (?=[^\W_])   # snake_case
                  | (?<!\w) _+ (?=[^\W_]) (?!\w*_\b)   # _private, which nothing unescaped can close
                  | (?<=[ ]) \*+ (?=[ ]) )      # a * b
    | [`*_~]
    | <(?![ ])                                  # HTML and autolinks
    | \](?=[(:])                                # links, images and link definitions
    | &(?=\#?\w+;)                              # entities
    | \\(?![^\W_])
    """,
    re.VERBOSE,
)
_BLOCK_MARKER = re.compile(r"^(\d{1,9}(?=[.)](?: |$))|(?=[#>=|\[]|[-+](?: |$)|-[- ]*$))")
_CLOSING_HASHES = re.compile(r"(?<= )(?=#+$)")
_BACKTICKS = re.compile("`+")
_QUOTED_CODE = re.compile("(?<!`)(`[^`]+`)(?!`)")
_LANGUAGE = re.compile(r"[A-Za-z0-9+#-]{1,12}")


def to_markdown(document: Document) -> str:
    return blocks_to_markdown(with_mask_notice([*document.view(), *document.footnotes()]))


def blocks_to_markdown(blocks: Iterable[Block]) -> str:
    pieces: list[str] = []
    previous: Block | None = None
    for block in blocks:
        if text := _block(block):
            pieces += [_separator(previous, block), text]
            previous = block
    return "".join(pieces[1:])


def _separator(previous: Block | None, block: Block) -> str:
    """Return a blank line only where a Markdown parser would otherwise join the two blocks."""
    closed = isinstance(previous, Heading | Code | Diff)
    interrupts = isinstance(block, Heading | Item | Fields) and not isinstance(previous, Table)
    return "\n" if closed or interrupts else "\n\n"


def _block(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} " + _CLOSING_HASHES.sub(r"\\", _inline(block.spans))
        case Text():
            return _paragraph(*block.spans)
        case Item():
            return f"- {_paragraph(*block.spans)}"
        case Fields():
            filled = [(label, as_span(value)) for label, value in block.values.items() if value]
            return "\n".join(_block(Item(f"{label}: ", value)) for label, value in filled if value.text)
        case Table():
            header, *rows = (_row(cells) for cells in [block.header, *block.rows])
            return "\n".join([header, "|-" * len(block.header) + "|", *rows]) if rows else ""
        case Code():
            return _code(block) if block.lines else ""
        case Diff():
            return _diff(block)


def _row(cells: Iterable[str | Span]) -> str:
    return "|" + "".join(_inline([as_span(cell)]).replace("|", r"\|") + "|" for cell in cells)


def _code(code: Code) -> str:
    text = "\n".join(code.lines)
    fence = "`" * max(3, _longest_backtick_run(text) + 1)
    language = code.language if _LANGUAGE.fullmatch(code.language) else ""
    lines = line_range(code.start_line, code.start_line + len(code.lines) - 1)
    caption = _paragraph(Span(f"{lines} "), Span(code.symbol, "name"))
    if code.masked:
        caption += f" ({MASK_NOTICE})"
    return f"{caption}\n{fence}{language}\n{text}\n{fence}"


def _diff(diff: Diff) -> str:
    notice = f" ({MASK_NOTICE})" if diff.masked else ""
    text = "\n".join([one_line(diff.header) + notice, *diff.lines])
    fence = "`" * max(3, _longest_backtick_run(text) + 1)
    return f"{fence}diff\n{text}\n{fence}"


@functools.lru_cache(maxsize=512)  # fitting a budget renders the same lines several times
def _paragraph(*spans: Span) -> str:
    return _BLOCK_MARKER.sub(r"\1\\", _inline(spans))


def _inline(spans: Iterable[Span]) -> str:
    """Neighbouring prose is escaped as one, since markup could start in one span and end in the next."""
    pieces: list[str] = []  # prose and code spans in turn
    prose = ""
    for span in spans:
        text = one_line(span.text)
        # An agent would copy the backslashes of `\_\_init\_\_.py`, so such a name becomes a code span.
        if span.style == "name" and _escape(text) != text:
            pieces += [*_QUOTED_CODE.split(prose), _code_span(text)]
            prose = ""
        else:
            prose += text
    pieces += _QUOTED_CODE.split(prose)
    # The space keeps two code spans apart.
    return "".join(piece if n % 2 else _escape(piece) or " " for n, piece in enumerate(pieces)).strip()


@functools.lru_cache(maxsize=512)  # fitting a budget renders the same text several times
def _escape(text: str) -> str:
    return _INLINE_MARKUP.sub(lambda found: found["harmless"] or f"\\{found[0]}", text)


def _code_span(text: str) -> str:
    ticks = "`" * (_longest_backtick_run(text) + 1)
    padding = " " if text[0] in "` " or text[-1] in "` " else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def _longest_backtick_run(text: str) -> int:
    return max(map(len, _BACKTICKS.findall(text)), default=0)
