"""A failure, written down so that it comes back with the files that it touched."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from palace.memory.records import Record

KIND = "postmortem"
PATH = "/project/postmortems"
Severity = Literal["low", "medium", "high", "critical"]
Status = Literal["open", "resolved", "recurring"]
# Confidence orders what a pack shows, so a worse failure comes first.
CONFIDENCE = {"low": 0.6, "medium": 0.7, "high": 0.8, "critical": 0.9}


class PostmortemMeta(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    """A postmortem's meta."""

    title: str = ""
    what_happened: str = ""
    root_cause: str = ""
    lessons_learned: list[str] = []
    prevention_steps: list[str] = []
    severity: Severity = "medium"
    related_decision: str = ""
    resolution: str = ""

    @classmethod
    def of(cls, record: Record) -> "PostmortemMeta":
        return msgspec.convert(record.meta, cls)

    def paragraph(self) -> str:
        """What packs and briefs show."""
        parts = (
            f"{self.severity.capitalize()} severity: {self.title}",
            self.what_happened,
            self.root_cause and f"Root cause: {self.root_cause}",
            _listed("Lessons", self.lessons_learned),
            _listed("Prevention", self.prevention_steps),
        )
        lines = (" ".join(part.split()) for part in parts if part)
        return " ".join(line if line.endswith((".", "!", "?", "。")) else f"{line}." for line in lines)

    def record(self, status: Status, author: str = "") -> Record:
        return Record.new(
            KIND,
            PATH,
            self.paragraph(),
            meta=msgspec.to_builtins(self),
            status=status,
            confidence=CONFIDENCE[self.severity],
            author=author,
        )


def _listed(label: str, items: Sequence[str]) -> str:
    return f"{label}: {'; '.join(item.removesuffix('.') for item in items)}" if items else ""
