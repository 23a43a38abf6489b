"""Documents about the state of the index."""

from collections.abc import Iterator
from typing import ClassVar, Literal

from msgspec import field

from palace_outputs.blocks import Block, Fields, Heading, Item, Span, Text, bad, dim, good, name
from palace_outputs.document import Document, Part, Violation
from palace_outputs.phrases import aside, counted, names, short_id

# A view names this many and counts the rest; the JSON has them all.
_MOST_SKIPPED = 5
_MOST_CHANGES = 50


class Skipped(Part, kw_only=True):
    path: str
    reason: str


class Change(Part, kw_only=True):
    path: str
    status: Literal["added", "modified", "deleted"]


class ScanReport(Document, kw_only=True):
    """The size of the index after a scan, and the files that the scan skipped."""

    verbatim: ClassVar[bool] = True  # it holds no file's text, and may list tens of thousands of paths

    scan_id: str
    scan_time: str
    commit: str | None
    file_count: int
    symbol_count: int
    relationship_count: int
    room_count: int
    updated_count: int
    """How many files this scan added, read again or removed."""
    skipped: list[Skipped]
    partly_parsed: list[str] = field(default_factory=list)
    """Files with syntax that Palace can't read. They are searched, but may lack some symbols."""
    unparsed: list[Skipped] = field(default_factory=list)
    """Files on which the parser failed. They are searched as text, and have no symbols."""
    ignored_repositories: list[str] = field(default_factory=list)
    """Clones that are not indexed because git ignores them. The `include` setting brings them in."""

    def view(self) -> Iterator[Block]:
        yield Text(
            good(f"Indexed {counted(self.file_count, 'file')}"),
            f" in {counted(self.room_count, 'room')}: {counted(self.symbol_count, 'symbol')}, ",
            f"{counted(self.relationship_count, 'relationship')}.",
        )
        updated = (
            f"{counted(self.updated_count, 'file')} updated" if self.updated_count else "nothing changed"
        )
        yield Text(dim(f"Scan {short_id(self.scan_id)}, {updated}."))
        for heading, files in (("Skipped {}", self.skipped), ("Indexed {} as text only", self.unparsed)):
            if files:
                yield Heading(heading.format(counted(len(files), "file")))
            for reason in sorted({file.reason for file in files}):
                paths = [file.path for file in files if file.reason == reason]
                yield Item(f"{reason.rstrip('.')}: ", *names(paths, _MOST_SKIPPED))
        if self.ignored_repositories:
            yield Text(
                "Repositories that git ignores are not indexed: ",
                *names(self.ignored_repositories, _MOST_SKIPPED),
                '. To index one, add its path to "include" in .palace/palace.jsonc.',
            )
        if self.partly_parsed:
            yield Text(
                "Parsed only in part, so symbols may be missing: ", *names(self.partly_parsed, _MOST_SKIPPED)
            )


class BrokenExcerpt(Part, kw_only=True):
    path: str
    symbol: str
    start_line: int
    end_line: int
    reason: Literal["changed", "moved", "deleted"]

    def item(self) -> Item:
        place = name(f"{self.path}:{self.start_line}-{self.end_line}")
        return Item(bad(f"{self.reason:<9}"), place, aside(self.symbol))


class CheckReport(Document, kw_only=True):
    """Whether the index or a context pack is up to date, and whether any guardrail is broken."""

    fresh: bool
    """Whether the index matches the working tree. With `--pack`, whether every excerpt still matches its
    file.
    """
    scan_id: str | None
    changes: list[Change]
    violations: list[Violation] = field(default_factory=list)
    broken_excerpts: list[BrokenExcerpt] = field(default_factory=list)
    pack: str | None = None
    """The path of the context pack that was checked, with `--pack`."""
    diff_range: str | None = None
    outdated_signal: str | None = None
    """The git range of the saved change signal, if that range no longer names the commits that it did when
    saved.
    """
    remedy: str | None = None

    def failed(self) -> bool:
        return not self.fresh or bool(self.violations)

    def view(self) -> Iterator[Block]:
        yield self._verdict()
        yield from (Item(f"{change.status:<9}", name(change.path)) for change in self.changes[:_MOST_CHANGES])
        if len(self.changes) > _MOST_CHANGES:
            yield Item(dim(f"and {len(self.changes) - _MOST_CHANGES:,} more"))
        yield from (excerpt.item() for excerpt in self.broken_excerpts)
        if self.violations:
            yield Text(bad(counted(len(self.violations), "violation")), aside(self.diff_range or ""), ":")
            yield from (violation.item() for violation in self.violations)
        elif self.diff_range:
            yield Text(good("No rule is broken"), " in ", name(self.diff_range), ".")
        yield from _outdated_signal(self.outdated_signal)
        if self.remedy:
            yield Text("To mend it: ", name(self.remedy))

    def _verdict(self) -> Text:
        if self.pack:
            holds = "still holds." if self.fresh else "no longer holds."
            return Text(good("Fresh") if self.fresh else bad("Stale"), ": ", name(self.pack), f" {holds}")
        if self.fresh:
            return Text(
                good("Fresh"), ": the index matches the files.", aside(f"scan {short_id(self.scan_id)}")
            )
        if self.scan_id is None:
            return Text(bad("Stale"), ": there is no usable index.")
        what = counted(len(self.changes), "file") if self.changes else "the settings"
        return Text(bad("Stale"), f": {what} changed since scan {short_id(self.scan_id)}.")


class Status(Document, kw_only=True):
    """The state of the index, and where Palace keeps its data."""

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
    """The location of each kind of data that Palace keeps."""

    def view(self) -> Iterator[Block]:
        yield Heading(self.project, aside(f"Palace {self.version}"))
        sizes = {"file": self.file_count, "symbol": self.symbol_count, "room": self.room_count}
        languages = sorted(self.languages.items(), key=lambda language: -language[1])
        yield Fields(
            {
                "Root": name(self.root),
                "Index": self._freshness(),
                "Scan": self.scan_id and f"{short_id(self.scan_id)} at {self.scan_time}",
                "Commit": short_id(self.commit),
                "Size": self.scan_id and ", ".join(counted(count, noun) for noun, count in sizes.items()),
                "Languages": ", ".join(f"{language} {count:,}" for language, count in languages),
            }
        )
        yield Heading("Locations")
        yield Fields({kind: name(place) for kind, place in self.locations.items()})
        yield from _outdated_signal(self.outdated_signal)

    def _freshness(self) -> Span:
        if self.fresh:
            return good("fresh")
        changed = counted(self.changed_count, "file") if self.changed_count else "the settings"
        state = f"stale, {changed} changed" if self.scan_id else "none yet"
        return bad(f"{state}: run palace scan")


class InitReport(Document, kw_only=True):
    """The settings files that `palace init` wrote or left alone."""

    written: list[str]
    kept: list[str]
    """The files that already existed and were left alone. `--force` replaces them."""

    def view(self) -> Iterator[Block]:
        if self.written:
            yield Text(good(f"Wrote {counted(len(self.written), 'file')}"), " to edit and commit:")
            yield from (Item(name(path)) for path in self.written)
        if self.kept:
            yield Text(
                f"Kept {counted(len(self.kept), 'existing file')}; ", name("--force"), " replaces them:"
            )
            yield from (Item(name(path)) for path in self.kept)


def _outdated_signal(diff_range: str | None) -> Iterator[Block]:
    if diff_range:
        yield Text("The saved change signal is outdated: run ", name(f"palace ci signal --diff {diff_range}"))
