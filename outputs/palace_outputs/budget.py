"""Cuts any listing down to a token budget, and records what was cut."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate
from math import ceil
from typing import Any, TypeVar

from msgspec.structs import replace

from palace_outputs.document import Document, Excerpt, Listing, Part
from palace_outputs.tokens import estimate_tokens

AnyListing = TypeVar("AnyListing", bound=Listing)
AnyPart = TypeVar("AnyPart", bound=Part)

# One allowance, counted in lines of code, limits everything at once, so that no list starves another.
# Inner lists grow more slowly than outer ones: ten files with two matches each beat two with ten.
_LINES_PER_ITEM = 4
_LINES_PER_INNER_ITEM = 20
# These keep one enormous line or docstring from costing everything after it its place.
_CHARACTERS_PER_LINE = 160
_CHARACTERS_ALWAYS_KEPT = 500


class BudgetTooSmallError(ValueError):
    def __init__(self, max_tokens: int, minimum: int) -> None:
        super().__init__(
            f"A budget of {max_tokens} tokens is too small: this answer needs at least {minimum}."
        )
        self.minimum = minimum


def fit(document: AnyListing, render: Callable[[Document], str], max_tokens: int) -> AnyListing:
    """The most of the document that renders within the budget. Lists are best first, so their tails go."""
    whole = estimate_tokens(render(document))
    if whole <= max_tokens or not document.may_be_cut():
        return document

    def cost(allowance: int) -> int:
        return estimate_tokens(render(_cut(document, allowance)))

    if (frame := cost(0)) > max_tokens:
        raise BudgetTooSmallError(max_tokens, min(frame, whole))
    fits, too_much = 0, 16
    while cost(too_much) <= max_tokens:
        fits, too_much = too_much, too_much * 2
    while too_much - fits > 1:
        middle = (fits + too_much) // 2
        fits, too_much = (middle, too_much) if cost(middle) <= max_tokens else (fits, middle)
    return _cut(document, fits)


def _cut(document: AnyListing, allowance: int) -> AnyListing:
    cutter = _Cutter(allowance, Counter(document.omitted))
    kept = cutter.part(document, inner=False)
    return replace(kept, omitted={name: count for name, count in cutter.omitted.items() if count})


class _Cutter:
    def __init__(self, allowance: int, omitted: Counter[str]) -> None:
        self.allowance = allowance
        self.omitted = omitted

    def part(self, part: AnyPart, inner: bool) -> AnyPart:
        names = zip(part.__struct_fields__, part.__struct_encode_fields__, strict=True)
        return replace(part, **{field: self._value(getattr(part, field), key, inner) for field, key in names})

    def _value(self, value: Any, key: str, inner: bool) -> Any:
        match value:
            case Excerpt():
                return self._excerpt(value)
            case Part():
                return self.part(value, inner)
            case list():
                kept = value[: ceil(self.allowance / (_LINES_PER_INNER_ITEM if inner else _LINES_PER_ITEM))]
                self.omitted[key] += len(value) - len(kept)
                return [self._value(item, key, inner=True) for item in kept]
            case str():
                return self._text(value)
        return value

    def _excerpt(self, excerpt: Excerpt) -> Excerpt:
        """Whole lines only. With none left, the range is empty: it ends just before it starts."""
        lines = excerpt.lines()
        sizes = accumulate(map(len, lines[: self.allowance]))
        kept = sum(size <= self.allowance * _CHARACTERS_PER_LINE for size in sizes)
        if kept == len(lines):
            return excerpt
        self.omitted["lines"] += len(lines) - kept
        return replace(excerpt, end_line=excerpt.start_line + kept - 1, content="\n".join(lines[:kept]))

    def _text(self, text: str) -> str:
        most = max(_CHARACTERS_ALWAYS_KEPT, self.allowance * _CHARACTERS_PER_LINE // _LINES_PER_ITEM)
        if len(text) <= most:
            return text
        self.omitted["characters"] += len(text) - most
        return text[:most] + "…"
