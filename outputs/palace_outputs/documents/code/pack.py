"""The context pack: what an agent needs for one goal."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

from msgspec import field

from palace_outputs.blocks import Block, Heading, Item, Text, dim, name
from palace_outputs.document import Document, Excerpt, Part, Provenance
from palace_outputs.documents.code.graph import tests_view
from palace_outputs.documents.code.overview import Overview
from palace_outputs.documents.code.review import Review
from palace_outputs.documents.guidance import Guidance, guidance_section
from palace_outputs.documents.notes import AnchorState, doubt
from palace_outputs.phrases import aside, aside_on, code_address, counted, labelled_names

Match = Literal["strong", "fair", "weak"]


class Scope(Part, kw_only=True):
    mode: Literal["full", "diff"]
    source: Literal["full-scan", "git-diff"]
    file_count: int
    diff_range: str | None
    files: list[str] = field(default_factory=list)
    """For a pack that is limited to a git range, the files that may be edited."""
    without_hunks: list[str] = field(default_factory=list)
    """The changes that have no lines to show, such as `deleted old.py` or a binary or generated file."""


class Budget(Part, kw_only=True):
    max_tokens: int
    used_tokens: int
    omitted: int
    """How many relevant excerpts and notes did not fit the token budget."""
    next_files: list[str] = field(default_factory=list)
    """The most relevant of the files that were left out."""


class PackedRoom(Part, kw_only=True):
    name: str
    summary: str
    entry_points: list[str]


class PackedFile(Part, kw_only=True):
    path: str
    hash: str
    room: str
    editable: bool
    why: str
    outline: list[str]
    """The signatures of the long symbols of which only a later part is shown."""
    excerpts: list[Excerpt]

    def view(self) -> Iterator[Block]:
        yield Heading(name(self.path), aside("" if self.editable else "read-only", self.why), level=2)
        yield from (excerpt.hunk(self.path) for excerpt in self.excerpts)

    def extent(self) -> str:
        lines = sum(excerpt.end_line - excerpt.start_line + 1 for excerpt in self.excerpts)
        return counted(lines, "line")


class Lead(Part, kw_only=True, omit_defaults=True):
    """A place that may matter, whose code is not in the pack."""

    path: str
    symbol: str
    """The symbol that the lead is about, if any. The lines may also cover its neighbours."""
    start_line: int
    end_line: int
    why: str
    """How it is tied to the task. For an exact match, this is the matching line."""
    also: list[str] = field(default_factory=list)
    """Similar files of which the same is true, such as a message file's translations."""

    def item(self) -> Item:
        place = name(f"{self.path}:{self.start_line}-{self.end_line}")
        also = ("; also ", name(self.also_in_short())) if self.also else ()
        return Item(place, " " if self.symbol else "", name(self.symbol), f": {self.why}", *also)

    def also_in_short(self) -> str:
        """The similar files as a shell would write them: `db/{h2,mysql}/schema.sql`."""
        if len(self.also) < 2:
            return "".join(self.also)
        words = [re.split(r"([/_.])", path) for path in self.also]
        start = "".join(_shared_start([each[:-1] for each in words]))
        rests = [re.split(r"([/_.])", path.removeprefix(start)) for path in self.also]
        end = "".join(reversed(_shared_start([each[:0:-1] for each in rests])))
        return f"{start}{{{','.join(''.join(rest).removesuffix(end) for rest in rests)}}}{end}"


def _shared_start(rows: list[list[str]]) -> list[str]:
    return [column[0] for column in takewhile(lambda each: len(set(each)) == 1, zip(*rows, strict=False))]


class PackedGuardrails(Part, kw_only=True):
    do_not_touch_globs: list[str]
    read_only_globs: list[str]


class PackedNote(Part, kw_only=True, omit_defaults=True):
    id: str
    content: str
    anchor: AnchorState
    path: str = ""
    symbol: str = ""
    change: str = ""

    def item(self) -> Item:
        place = code_address(self.path, self.symbol)
        return Item(
            self.content, doubt(self.anchor, self.change), *aside_on([place] if place else [], self.id)
        )


class ContextPack(Document, kw_only=True):
    """The code, leads, notes and guardrails that a task needs, chosen to fit a token budget."""

    schema_version: str = "1.0.0"
    kind: Literal["palace/context-pack"] = "palace/context-pack"
    goal: str
    match: Match = "fair"
    """How sure the pack is. Strong: its first file is very likely right. Weak: nothing fits well."""
    missing: list[str] = field(default_factory=list)
    """The given names, and the distinctive words of the goal, that stand in no indexed file."""
    scope: Scope
    scan_id: str
    scan_time: str
    provenance: Provenance
    budget: Budget
    rooms_visited: list[str]
    rooms: list[PackedRoom]
    files_referenced: list[str]
    files: list[PackedFile]
    leads: list[Lead] = field(default_factory=list)
    """The next likeliest places, and those that would complete a change, best first."""
    review: Review | None = None
    """For a pack that is limited to a git range, what the change may have forgotten."""
    tests: list[str] = field(default_factory=list)
    """For a pack that is limited to a git range, the tests that reach the change."""
    test_commands: list[str] = field(default_factory=list)
    """Shell commands that run those tests with the project's own runner, each from the repository's root."""
    guardrails: PackedGuardrails
    learnings: list[PackedNote] = field(default_factory=list)
    decisions: list[PackedNote] = field(default_factory=list)
    postmortems: list[PackedNote] = field(default_factory=list)
    guidance: list[Guidance] = field(default_factory=list)
    """The decision records and rules in the repository that name or cover this code."""
    overview: Overview | None = None
    """Given in place of code when the goal asks what the project is or how to build or test it."""

    def view(self) -> Iterator[Block]:
        yield self._verdict()
        if self.scope.diff_range:
            yield from self._scope(self.scope.diff_range)
        yield from labelled_names("Do not touch", self.guardrails.do_not_touch_globs)
        yield from labelled_names("Read-only", self.guardrails.read_only_globs)
        yield from self._overview()
        for file in self.files:
            yield from file.view()
        if self.review:
            yield from self.review.view()
        yield from tests_view(self.tests, self.test_commands)
        if self.leads:
            yield Heading("Leads", level=2)
            yield from (lead.item() for lead in self.leads)
        notes = {"Postmortems": self.postmortems, "Decisions": self.decisions, "Learnings": self.learnings}
        for title, records in notes.items():
            if records:
                yield Heading(title, level=2)
                yield from (record.item() for record in records)
        yield from guidance_section(self.guidance)
        yield from self._what_is_missing()

    def terminal_view(self) -> Iterator[Block]:
        """A summary: the pack itself is for an agent."""
        yield Heading("Context pack", self.goal and f": {self.goal}", aside(self.scope.diff_range or ""))
        yield self._verdict()
        yield from self._overview()
        for file in self.files:
            yield Item(
                name(file.path), f"  {file.extent()}", aside("" if file.editable else "read-only", file.why)
            )
        if self.review:
            yield from self.review.view()
        spent = f"{self.budget.used_tokens:,} of {self.budget.max_tokens:,} tokens"
        yield Text(f"{counted(len(self.files), 'file')}, {counted(len(self.leads), 'lead')}, {spent}.")
        yield from self._what_is_missing(most_files=3)

    def _scope(self, diff_range: str) -> Iterator[Block]:
        scope = self.scope
        are_all_shown = len(scope.files) == scope.file_count and {*scope.files} <= {*self.files_referenced}
        also = self.review is not None and self.review.points_beyond(scope.files)
        others = ", and those that the review names" if also else ""
        rule = f" Edit only the changed files{others}." if are_all_shown else ""
        yield Text("Scope: the changes in ", name(diff_range), f".{rule}")
        yield from labelled_names(
            "Edit only these, and those that the review names" if also else "Edit only",
            [] if are_all_shown else scope.files,
        )
        yield from labelled_names("Not shown", scope.without_hunks)

    def _overview(self) -> Iterator[Block]:
        if self.overview:
            yield from self.overview.view()
            yield from self.overview.footnotes()

    def _verdict(self) -> Text:
        said = f"Match: {self.match}."
        if self.missing:
            said += f" Not in this repository: {', '.join(f'`{word}`' for word in self.missing)}."
        if self.match == "weak":
            said += f" Nothing here fits “{self.goal[:80]}”. Try other words or names."
        return Text(said)

    def _what_is_missing(self, most_files: int | None = None) -> Iterator[Block]:
        if self.budget.omitted:
            yield Text(dim(f"Left out: {counted(self.budget.omitted, 'relevant item')} that did not fit."))
        yield from labelled_names("Next best files", self.budget.next_files, most_files)
