"""Which records a question is about. The conditions are ANDed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Literal

from palace.memory.records import UNSEARCHED_KINDS

Order = Literal["newest", "oldest", "updated", "confidence"]


@dataclass(frozen=True, kw_only=True)
class Selection:
    ids: Collection[str] | None = None
    kinds: Collection[str] = ()
    not_kinds: Collection[str] = ()
    statuses: Collection[str] = ()
    live: bool = False
    """Leave out retired records."""
    scope: str | None = None
    """A whole key, or `room:` or `file:` for all of that level."""
    path: str | None = None
    paths: Collection[str] | None = None
    under: str | None = None
    """A path and its subtree."""
    name: str | None = None
    body: str | None = None
    author: str | None = None
    updated_since: str | None = None
    unused_since: str | None = None
    meta: Mapping[str, str | int | float] = field(default_factory=dict)
    """Top-level keys that must have these values."""


EMBEDDED = Selection(not_kinds=UNSEARCHED_KINDS)
"""The records that get a vector."""
