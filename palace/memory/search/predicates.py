"""Questions about a record's meta: JSON containment, and a boolean subset of SQL/JSON paths.

As in PostgreSQL, comparing values of different types is neither true nor false, and so is its negation.
"""

import json
import operator
import re
from collections.abc import Callable
from typing import Any

from palace.errors import PalaceError

MAX_CHARACTERS = 2000
MAX_NESTING = 32

Test = Callable[[Any], bool | None]
Values = Callable[[Any], list[Any]]
_TOKEN = re.compile(
    r'\s*("(?:[^"\\]|\\.)*"|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|\w+|\[\s*\*\s*\]|[=!<>]=|<>|&&|\|\||\S)'
)
_COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SUPPORTED = "$.key, [*], comparisons, &&, ||, ! and exists()"


def contains(whole: object, part: object) -> bool:
    if isinstance(part, dict):
        return isinstance(whole, dict) and all(k in whole and contains(whole[k], v) for k, v in part.items())
    if isinstance(part, list):
        return isinstance(whole, list) and all(any(contains(item, each) for item in whole) for each in part)
    return _type_of(whole) is _type_of(part) and whole == part


def parse_predicate(text: str) -> Callable[[Any], bool]:
    if len(text) > MAX_CHARACTERS:
        raise PalaceError(f"The predicate is over {MAX_CHARACTERS:,} characters long. Shorten it.")
    parser = _Parser(text)
    test = parser.either(0)
    parser.expect("")
    return lambda meta: test(meta) is True


class _Parser:
    def __init__(self, text: str) -> None:
        self._tokens: list[str] = ["", *reversed(_TOKEN.findall(text))]

    def either(self, depth: int) -> Test:
        if depth > MAX_NESTING:
            raise PalaceError(f"The predicate is nested more than {MAX_NESTING} deep. Simplify it.")
        groups = [[self._single(depth)]]
        while self._tokens[-1] in ("&&", "||"):
            if self._tokens.pop() == "||":
                groups.append([])
            groups[-1].append(self._single(depth))
        return lambda meta: _any([_not(_any([_not(test(meta)) for test in tests])) for tests in groups])

    def expect(self, token: str) -> None:
        if not self._take(token):
            raise self._refusal(repr(token) if token else "&&, || or the end")

    def _single(self, depth: int) -> Test:
        negations = 0
        while self._take("!"):
            negations += 1
        test = self._positive(depth)
        return (lambda meta: _not(test(meta))) if negations % 2 else test

    def _positive(self, depth: int) -> Test:
        if self._take("("):
            test = self.either(depth + 1)
            self.expect(")")
            return test
        if self._take("exists"):
            self.expect("(")
            self.expect("$")
            path = self._path()
            self.expect(")")
            return lambda meta: bool(path(meta))
        left = self._operand()
        if self._tokens[-1] not in _COMPARISONS:
            raise self._refusal("a comparison")
        compare, right = _COMPARISONS[self._tokens.pop()], self._operand()
        return lambda meta: _any(
            [_compared(compare, a, b) for a in _items(left(meta)) for b in _items(right(meta))]
        )

    def _operand(self) -> Values:
        if self._take("$"):
            return self._path()
        value = self._literal("a path or a JSON value")
        return lambda _: [value]

    def _literal(self, wanted: str) -> object:
        try:
            value = json.loads(self._tokens[-1])
        except ValueError:
            raise self._refusal(wanted) from None
        self._tokens.pop()
        return value

    def _path(self) -> Values:
        keys: list[str | None] = []
        while True:
            if re.fullmatch(r"\[\s*\*\s*\]", self._tokens[-1]):
                self._tokens.pop()
                keys.append(None)
            elif self._take("."):
                keys.append(self._key())
            else:
                return lambda meta: _follow(meta, keys)

    def _key(self) -> str:
        if self._tokens[-1].startswith('"'):
            return str(self._literal("a key"))
        if not re.fullmatch(r"\w+", self._tokens[-1]):
            raise self._refusal("a key")
        if self._tokens[-2] == "(":
            self._tokens[-1] = f".{self._tokens[-1]}()"
            raise self._refusal("a key")
        return self._tokens.pop()

    def _take(self, token: str) -> bool:
        found = self._tokens[-1] == token
        if found and token:
            self._tokens.pop()
        return found

    def _refusal(self, wanted: str) -> PalaceError:
        token = self._tokens[-1]
        met = f"`{token[:40]}` is not supported here" if token else "The predicate ends early"
        return PalaceError(f"{met}: expected {wanted}. A predicate may use {_SUPPORTED}.")


def _follow(meta: object, keys: list[str | None]) -> list[Any]:
    values = [meta]
    for key in keys:
        values = _items(values)
        if key is not None:
            values = [value[key] for value in values if isinstance(value, dict) and key in value]
    return values


def _items(values: list[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _type_of(value: object) -> type:
    return float if type(value) is int else type(value)


def _compared(compare: Callable[[Any, Any], Any], left: object, right: object) -> bool | None:
    if left is None or right is None:
        return bool(compare(0, 0)) if left is right else compare is operator.ne
    if _type_of(left) is not _type_of(right) or isinstance(left, dict | list):
        return None
    return bool(compare(left, right))


def _any(results: list[bool | None]) -> bool | None:
    return True if True in results else None if None in results else False


def _not(result: bool | None) -> bool | None:
    return None if result is None else not result
