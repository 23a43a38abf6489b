"""Cuts any answer down to a token budget, and records what was cut."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import accumulate, islice
from math import ceil
from typing import Any, TypeVar

from msgspec.structs import astuple, replace

from palace_outputs.document import Document, Excerpt, Part, Trimmable
from palace_outputs.tokens import estimate_tokens

AnyListing = TypeVar("AnyListing", bound=Trimmable)
Value = TypeVar("Value")
AnyPart = TypeVar("AnyPart", bound=Part)

# One allowance, counted in lines of code, limits everything at once, so that no list starves another.
# Inner lists grow more slowly than outer ones: ten files with two matches each beat two with ten.
_LINES_PER_ITEM = 4
_LINES_PER_INNER_ITEM = 20
# These keep one enormous line or docstring from costing everything after it its place.
_CHARACTERS_PER_LINE = 160
_CHARACTERS_ALWAYS_KEPT = 500
# A dictionary with a few short keys is a record, whose fields a reader relies on. Any other is a listing.
_MOST_FIELDS = 24
_MOST_FIELD_CHARACTERS = 300
_TOKENS_PER_LINE = 12
_FULL_ENOUGH = 0.98
_NESTED = (Excerpt, Part, list, dict)


class BudgetTooSmallError(ValueError):
    def __init__(self, max_tokens: int, minimum: int) -> None:
        super().__init__(
            f"A budget of {max_tokens} tokens is too small: this answer needs at least {minimum}."
        )
        self.minimum = minimum


def fit(document: AnyListing, render: Callable[[Document], str], max_tokens: int) -> AnyListing:
    """Return as much of the document as renders within the budget. Lists are cut from the end, as the best
    come first.
    """
    if not document.may_be_cut():
        return document

    def counted(kept: AnyListing, omitted: Mapping[str, int]) -> AnyListing:
        return replace(kept, omitted=dict(Counter(document.omitted) + Counter(omitted))) if omitted else kept

    return counted(*shorten(document, lambda kept, omitted: render(counted(kept, omitted)), max_tokens))


def shorten(
    value: Value, render: Callable[[Value, Mapping[str, int]], str], max_tokens: int
) -> tuple[Value, Mapping[str, int]]:
    """Cut a document or plain JSON data until it renders within the budget.

    Return what is kept, and how much was left out of each field. `render` is given the same two.
    """
    whole = estimate_tokens(render(value, {}))
    if whole <= max_tokens:
        return value, {}

    def cost(allowance: int) -> int:
        return estimate_tokens(render(*_cut(value, allowance)))

    if (frame := cost(0)) > max_tokens:
        raise BudgetTooSmallError(max_tokens, min(frame, whole))
    # Cost grows about evenly with the allowance, so aiming along that line beats bisecting.
    fits, spent, allowance = 0, frame, max(1, max_tokens // _TOKENS_PER_LINE)
    too_much: int | None = None
    overspent = whole
    while spent < _FULL_ENOUGH * max_tokens and (too_much is None or too_much - fits > 1):
        if (tokens := cost(allowance)) <= max_tokens:
            fits, spent = allowance, tokens
        else:
            too_much, overspent = allowance, tokens
        aim = (1 + _FULL_ENOUGH) / 2 * max_tokens
        if too_much is None:
            allowance = fits + max(1, int(fits * min(3, (aim - spent) / max(1, spent - frame))))
        else:
            share = (aim - spent) / (overspent - spent)
            allowance = fits + max(1, int((too_much - fits) * min(0.9, max(0.1, share))))
    return _cut(value, fits)


def _cut(value: Value, allowance: int) -> tuple[Value, Mapping[str, int]]:
    cutter = _Cutter(allowance)
    kept = cutter.value(value, "items", inner=False)
    return kept, dict(+cutter.omitted)


class _Cutter:
    def __init__(self, allowance: int) -> None:
        self.allowance = allowance
        self.omitted: Counter[str] = Counter()

    def _part(self, part: AnyPart, inner: bool) -> AnyPart:
        values = zip(part.__struct_fields__, part.__struct_encode_fields__, astuple(part), strict=True)
        cuts = {
            field: self.value(value, key, inner)
            for field, key, value in values
            if value
            and (len(value) > _CHARACTERS_ALWAYS_KEPT if type(value) is str else isinstance(value, _NESTED))
        }
        return replace(part, **cuts) if cuts else part

    def value(self, value: Any, key: str, inner: bool) -> Any:
        match value:
            case Excerpt():
                return self._excerpt(value)
            case Part():
                return self._part(value, inner)
            case list():
                kept = value[: self._most_items(inner)]
                self.omitted[key] += len(value) - len(kept)
                return [self.value(item, key, inner=True) for item in kept]
            case dict():
                if len(value) <= _MOST_FIELDS and sum(map(len, map(str, value))) <= _MOST_FIELD_CHARACTERS:
                    return {name: self.value(item, str(name), inner) for name, item in value.items()}
                entries = list(islice(value.items(), self._most_items(inner)))
                self.omitted[key] += len(value) - len(entries)
                return {name: self.value(item, key, inner=True) for name, item in entries}
            case str():
                return self._text(value)
        return value

    def _most_items(self, inner: bool) -> int:
        return ceil(self.allowance / (_LINES_PER_INNER_ITEM if inner else _LINES_PER_ITEM))

    def _excerpt(self, excerpt: Excerpt) -> Excerpt:
        """Cut an excerpt to whole lines. If none is left, its range ends one line before it starts."""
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
