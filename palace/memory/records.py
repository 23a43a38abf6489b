"""The one record type that serves every kind of memory, links between records, and selections of them."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from palace.workspace.clock import timestamp

PROJECT = "project"
PERSONAL = "personal"
COPIES = "copies"
"""The space of team notes and linked folders, whose files are the truth."""

NOTES_PATH = "/project/notes"
NOTES_FOLDER = ".palace/notes"
FACT = "fact"
TUNNEL = "tunnel"
NOTE_KINDS = ("learning", "decision", "idea")
UNSEARCHED_KINDS = ("session", "activity", "workspace", TUNNEL)
UNRECALLED_KINDS = (*UNSEARCHED_KINDS, "conversation")
RETIRED = frozenset({"obsolete", "archived", "superseded", "reversed", "dropped"})
"""Statuses that keep a record out of recall, packs and briefs."""

ABOUT = "about"
"""The relation of a link to code. Its target is a file's path; any other link's is a record's id."""


def new_id(kind: str) -> str:
    return f"{kind[0]}_{os.urandom(6).hex()}"


def scope_key(scope: str, scope_path: str = "") -> str:
    return f"{scope}:{scope_path}" if scope_path else scope


class Record(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    id: str
    space: str = PROJECT
    path: str
    """Where the record lies in memory's own tree, such as /project/notes. It is not a file's path."""
    name: str | None = None
    """An optional name, which no other record at the same path may have."""
    kind: str
    body: str
    meta: dict[str, Any] = {}
    status: str = "active"
    scope: str = "palace"
    """What it applies to: `palace`, `room:NAME` or `file:PATH`."""
    confidence: float = 0.5
    valid_from: str | None = None
    valid_to: str | None = None
    author: str = ""
    created_at: str
    updated_at: str
    used_at: str
    version: int = 1

    @classmethod
    def new(cls, kind: str, path: str, body: str, **fields: Any) -> "Record":
        now = timestamp()
        defaults: dict[str, Any] = {"id": new_id(kind), "created_at": now, "updated_at": now, "used_at": now}
        return cls(kind=kind, path=path, body=body, **defaults | fields)

    @property
    def is_live(self) -> bool:
        return self.status not in RETIRED


class Link(msgspec.Struct, frozen=True, kw_only=True):
    source: str
    relation: str
    target: str
    symbol: str = ""
    hash: str = ""
    """For a link to code, the hash that the code had when the link was made."""
    detail: dict[str, Any] = {}
    clues: list[int] = []
    """Integer keys by which a file finds the notes on code that has moved into it. See `anchors/clues.py`."""


Order = Literal["newest", "oldest", "updated", "confidence"]


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which records a query is about. A record must meet every condition that is set."""

    ids: Collection[str] | None = None
    kinds: Collection[str] = ()
    not_kinds: Collection[str] = ()
    statuses: Collection[str] = ()
    live: bool = False
    """Leave out retired records."""
    scope: str | None = None
    """One scope, or just `room:` or `file:` for every scope of that level."""
    path: str | None = None
    paths: Collection[str] | None = None
    under: str | None = None
    """Records at this path or anywhere below it."""
    name: str | None = None
    body: str | None = None
    author: str | None = None
    created_since: str | None = None
    created_before: str | None = None
    updated_since: str | None = None
    unused_since: str | None = None
    meta: Mapping[str, str | int | float] = field(default_factory=dict)
    """Keys of the record's meta that must have these values."""


EMBEDDED = Selection(not_kinds=UNSEARCHED_KINDS)
"""The records that get a vector."""
