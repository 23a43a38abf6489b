"""Postmortems: accounts of a failure, which are shown again to whoever works on the files that it touched."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from palace.memory.meta import PostmortemMeta
from palace.memory.notes.claims import say_the_same
from palace.memory.records import Record

KIND = "postmortem"
PATH = "/project/postmortems"
Status = Literal["open", "resolved", "recurring"]
# Confidence orders what a pack shows, so a worse failure comes first.
CONFIDENCE = {"low": 0.6, "medium": 0.7, "high": 0.8, "critical": 0.9}


def new_record(details: PostmortemMeta, status: Status) -> Record:
    """A record for the postmortem, whose body is the one paragraph that packs and briefs show."""
    meta, confidence = msgspec.to_builtins(details), CONFIDENCE[details.severity]
    return Record.new(KIND, PATH, _paragraph(details), meta=meta, status=status, confidence=confidence)


def repeats(details: PostmortemMeta, record: Record) -> bool:
    """Whether a new postmortem has the title or the root cause of a stored one."""
    earlier = PostmortemMeta.of(record)
    return say_the_same(details.title, earlier.title) or (
        # A cause as short as "unknown" or "human error" is no sign of the same failure.
        len(details.root_cause.split()) > 3 and say_the_same(details.root_cause, earlier.root_cause)
    )


def _paragraph(details: PostmortemMeta) -> str:
    parts = (
        f"{details.severity.capitalize()} severity: {details.title}",
        details.what_happened,
        f"Root cause: {details.root_cause}" if details.root_cause else "",
        _listed("Lessons", details.lessons_learned),
        _listed("Prevention", details.prevention_steps),
    )
    lines = (" ".join(part.split()) for part in parts if part)
    return " ".join(line if line.endswith((".", "!", "?", "。")) else f"{line}." for line in lines)


def _listed(label: str, items: Sequence[str]) -> str:
    return f"{label}: {'; '.join(item.removesuffix('.') for item in items)}" if items else ""
