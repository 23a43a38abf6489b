"""Wording that several views share."""

import re
from collections.abc import Iterator, Sequence

from palace_outputs.blocks import Block, Span, Text, dim, name

# C0 and C1 controls drive terminals, bidirectional overrides reorder text, and surrogates aren't UTF-8.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PLACES_SHOWN = 8
_LINE_BREAK = re.compile(r"[\t\r\n][ \t\r\n]*")


def visible(text: str) -> str:
    """The text with every control character spelled out."""
    return _INVISIBLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    return visible(_LINE_BREAK.sub(" ", text))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def line_range(start: int, end: int) -> str:
    return f"L{start}" if start == end else f"L{start}-{end}"


def code_address(path: str | None, symbol: str | None) -> str:
    """Return `path::symbol`, or whichever of the two is given."""
    return "::".join(filter(None, (path, symbol)))


def short_id(digest: str | None) -> str:
    return (digest or "")[:12]


def aside(*remarks: str) -> Span:
    """Return the remarks that aren't empty, in brackets."""
    said = "; ".join(remark for remark in remarks if remark)
    return dim(f" ({said})" if said else "")


def aside_on(places: Sequence[str], *remarks: str) -> list[str | Span]:
    """Return remarks in brackets, followed by locations that are styled so that they can be copied."""
    said = "; ".join(remark for remark in remarks if remark)
    return [dim(f" ({said}; "), *names(places, _PLACES_SHOWN), dim(")")] if places else [aside(said)]


def names(items: Sequence[str], most: int | None = None) -> list[str | Span]:
    """Join names with commas. If `most` is given, show that many and count the rest."""
    shown = items[:most]
    parts: list[str | Span] = []
    for item in shown:
        parts += [", ", name(item)]
    if len(items) > len(shown):
        parts.append(dim(f" and {len(items) - len(shown):,} more"))
    return parts[1:]


def labelled_names(label: str, items: Sequence[str], most: int | None = None) -> Iterator[Block]:
    if items:
        yield Text(f"{label}: ", *names(items, most))


def fence_language(path: str) -> str:
    """Return the language tag for a code fence. Highlighters accept a file's extension as one."""
    stem, _, extension = path.rpartition("/")[2].rpartition(".")
    return extension if stem else ""
