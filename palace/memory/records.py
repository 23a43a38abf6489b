"""The one record that serves every kind of memory, and the links between records and code."""

import os
from datetime import UTC, datetime, timedelta
from typing import Any

import msgspec

PROJECT = "project"
PERSONAL = "personal"
COPIES = "copies"
"""The space of team notes and linked folders, whose files are the truth."""

NOTES_PATH = "/project/notes"
NOTES_FOLDER = ".palace/notes"
FACT = "fact"
NOTE_KINDS = ("learning", "decision", "idea")
UNSEARCHED_KINDS = ("session", "activity", "workspace")
UNRECALLED_KINDS = (*UNSEARCHED_KINDS, "conversation")
RETIRED = frozenset({"obsolete", "archived", "superseded", "reversed", "dropped"})
"""Statuses that keep a record out of recall, packs and briefs."""

ABOUT = "about"
"""The relation of a link to code. Its target is a file's path; any other link's is a record's id."""


def timestamp(ago: timedelta = timedelta()) -> str:
    """UTC, at a fixed width, so that times compare as text."""
    return (datetime.now(UTC) - ago).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def timestamp_of(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def new_id(kind: str) -> str:
    return f"{kind[0]}_{os.urandom(6).hex()}"


def scope_key(scope: str, scope_path: str = "") -> str:
    return f"{scope}:{scope_path}" if scope_path else scope


class Record(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    id: str
    space: str = PROJECT
    path: str
    """Its place in the tree of memory, not a file."""
    name: str | None = None
    """Unique within its path."""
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
    """Of the code that it is about, as it was then."""
    detail: dict[str, Any] = {}
    clues: list[int] = []
    """Keys by which code that has moved finds its notes again."""
