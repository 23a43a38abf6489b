"""Documents about the state of the index."""

from typing import Literal

from palace_outputs.document import Document, Part, Violation


class Skipped(Part, kw_only=True):
    path: str
    reason: str


class Change(Part, kw_only=True):
    path: str
    status: Literal["added", "modified", "deleted"]


class ScanReport(Document, kw_only=True):
    scan_id: str
    scan_time: str
    commit: str | None
    file_count: int
    symbol_count: int
    relationship_count: int
    room_count: int
    updated_count: int
    """Files that this scan added, read again or removed."""
    skipped: list[Skipped]


class BrokenExcerpt(Part, kw_only=True):
    path: str
    symbol: str
    start_line: int
    end_line: int
    reason: Literal["changed", "moved", "deleted"]


class CheckReport(Document, kw_only=True):
    fresh: bool
    """Whether the index matches the tree; with `--pack`, whether every excerpt still holds."""
    scan_id: str | None
    changes: list[Change]
    violations: list[Violation] = []
    broken_excerpts: list[BrokenExcerpt] = []
    pack: str | None = None
    """The pack that was checked."""
    diff_range: str | None = None
    outdated_signal: str | None = None
    """The range of a saved change signal that now resolves to other commits."""
    remedy: str | None = None

    def failed(self) -> bool:
        return not self.fresh or bool(self.violations)


class Status(Document, kw_only=True):
    version: str
    root: str
    project: str
    fresh: bool
    changed_count: int
    scan_id: str | None
    scan_time: str | None
    commit: str | None
    file_count: int
    symbol_count: int
    room_count: int
    languages: dict[str, int]
    outdated_signal: str | None
    locations: dict[str, str]
    """Where each kind of data is kept."""


class InitReport(Document, kw_only=True):
    written: list[str]
    kept: list[str]
    """Files that were there already; `--force` replaces them."""
