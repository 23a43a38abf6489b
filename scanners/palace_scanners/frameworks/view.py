"""What a plug-in sees of a file, in any language: its calls, decorators, declarations and assignments.

A plain string literal, or a Ruby symbol, is a `str`. An expression that the view has no class for is `None`.
Every other node knows its file and line, and is compared by identity. `reader.py` builds the view.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

from palace_scanners.chains import CALL

DEFAULT_EXPORT = "default"
"""The name to which `export default` and `module.exports =` assign."""


@dataclass(eq=False, repr=False)
class View:
    path: str
    calls: list[Call] = field(default_factory=list)
    """All calls and decorators, outer ones first."""
    blocks: list[Block] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)
    strings: list[tuple[int, str | Joined]] = field(default_factory=list)
    """Each outermost string or concatenation, with its line."""

    def called(self, *names: str) -> Iterator[Call]:
        return (call for call in self.calls if call.name in names)

    def assigned(self, name: str, within: Block | None = None) -> list[Assignment]:
        return [each for each in self.assignments if each.name == name and each.within is within]


@dataclass(eq=False, repr=False)
class Located:
    view: View
    line: int
    within: Block | None
    """The innermost function, class or anonymous function around the node."""

    def outwards(self) -> Iterator[Block]:
        block = self.within
        while block:
            yield block
            block = block.within


@dataclass(eq=False, repr=False)
class Name(Located):
    """A name or a chain of members, with dots for `::` and `->` too. Numbers and booleans are names too."""

    text: str


@dataclass(eq=False, repr=False)
class Joined(Located):
    """A string with interpolation, or operands of `+`."""

    parts: list[Expression]


@dataclass(eq=False, repr=False)
class Items(Located):
    """A list, tuple, map, object or struct literal. Entries that have a key are in `keywords`."""

    arguments: list[Expression] = field(default_factory=list)
    keywords: dict[str, Expression] = field(default_factory=dict)

    def argument(self, position: int | None, *keywords: str) -> Expression:
        """Return the first of these keyword arguments, or else the one at a position. A missing one is ""."""
        for keyword in keywords:
            if keyword in self.keywords:
                return self.keywords[keyword]
        count = len(self.arguments)
        return self.arguments[position] if position is not None and -count <= position < count else ""


@dataclass(eq=False, repr=False)
class Call(Items):
    """A call, a `new`, or a decorator, annotation or attribute. A trailing block is the last argument."""

    name: str = ""
    """The last name of what is called: `get` in `app.get()`."""
    receiver: Expression = None
    decorates: Block | None = None
    end_line: int = 0

    @property
    def callee(self) -> Name | None:
        """What is called, as a name that can be looked up. The receiver must be a name or a call of one."""
        if self.receiver is None:
            return Name(self.view, self.line, self.within, self.name)
        if isinstance(self.receiver, Name):
            return Name(self.view, self.line, self.within, f"{self.receiver.text}.{self.name}")
        made = self.receiver
        if isinstance(made, Call) and made.name and not isinstance(made.receiver, Call) and made.callee:
            return Name(self.view, self.line, self.within, f"{made.callee.text}.{CALL}.{self.name}")
        return None


@dataclass(eq=False, repr=False)
class Block(Located):
    """A class, a function, or an anonymous function, which has no name."""

    name: str = ""
    is_class: bool = False
    end_line: int = 0
    parameters: list[Parameter] = field(default_factory=list)
    bases: list[Name] = field(default_factory=list)
    decorators: list[Call] = field(default_factory=list)
    members: list[Block] = field(default_factory=list)
    results: list[Expression] = field(default_factory=list)
    passed_to: Call | None = None
    """The call that has this anonymous function as an argument."""

    def decorator(self, *names: str) -> Call | None:
        return next((each for each in self.decorators if each.name in names), None)


@dataclass(eq=False, repr=False)
class Parameter(Located):
    name: str
    type: str
    """The declared type as it is written, if there is one."""


@dataclass(eq=False, repr=False)
class Assignment(Located):
    name: str
    value: Expression
    is_conditional: bool = False
    """It stands directly under an `if`."""


Expression = str | Name | Joined | Items | Block | Parameter | View | None


class Lookup(Protocol):
    """Follows names through the repository for a plug-in."""

    def origin(self, expression: Expression) -> Expression:
        """Follow a name, through assignments and imports, to its value, function, class or module."""

    def text(self, expression: Expression) -> str | None:
        """Return the string that an expression comes to, with constants followed, if that is known."""

    def texts(self, expression: Expression) -> list[str]:
        """Return the known strings of a list, or the one string of anything else."""

    def module(self, importer: View, name: str) -> View | None:
        """Return the file that importing this name would give."""

    def source(self, path: str) -> str:
        """Return a file's text, or nothing if there is no such file."""

    def view_at(self, path: str) -> View | None:
        """Return the file at a path from the repository's root."""

    def views(self, words: str) -> list[View]:
        """Return the files of code, other than tests, that hold all these words."""


def ancestry(block: Block, lookup: Lookup) -> list[Block]:
    """Return a class and those of its ancestors that are in the repository, nearest first."""
    found = [block]
    for each in found:
        found += [
            base for base in map(lookup.origin, each.bases) if isinstance(base, Block) and base not in found
        ]
    return found
