"""What an expression can turn out to be. `None` stands for unknown."""

from dataclasses import dataclass
from enum import Enum

from palace.index.snapshot import FileEntry
from palace.retrieval.definitions import Definition


@dataclass(frozen=True, slots=True)
class Module:
    """A file, or the files of a package."""

    files: tuple[FileEntry, ...]


@dataclass(frozen=True, slots=True)
class Named:
    """A function, type or variable itself, as opposed to an instance or the result of a call."""

    definition: Definition
    receiver: "Instance | None" = None


@dataclass(frozen=True, slots=True)
class Instance:
    definition: Definition
    as_base: bool = False
    """Reached through `super`, so the type's own members don't count."""


@dataclass(frozen=True, slots=True)
class Collection:
    element: "Value"


class Outside(Enum):
    EXTERNAL = "known to come from the language or from a dependency"


EXTERNAL = Outside.EXTERNAL
Value = Module | Named | Instance | Collection | Outside | None

BUILT_IN = Collection(None)
"""A string, a number or a literal collection. It has the language's own members, and unknown elements."""
