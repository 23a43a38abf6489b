"""Documents about moving and tidying memory, and about the files that hold it."""

from collections.abc import Iterator
from itertools import groupby

from palace_outputs.blocks import Block, Heading, Item, Text, dim, name
from palace_outputs.document import Document, Part, Trimmable
from palace_outputs.documents.notes import Note, notes_section
from palace_outputs.phrases import aside, counted, labelled_names

_NAMED = 10


class Exported(Document, kw_only=True):
    """What an export of memory wrote."""

    file: str
    record_count: int
    revision_count: int
    link_count: int

    def view(self) -> Iterator[Block]:
        yield Text(
            f"Exported {counted(self.record_count, 'record')}, {counted(self.revision_count, 'revision')} "
            f"and {counted(self.link_count, 'link')} to ",
            name(self.file),
            ".",
        )


class Imported(Document, kw_only=True):
    """What an import added to memory."""

    added_count: int
    updated_count: int
    """How many records were replaced by a newer version from the file. Each old version is kept as a
    revision.
    """
    unchanged_count: int
    kept: list[str]
    """The ids of the records that differ from the file's version but were left alone, because that version
    is not newer.
    """
    renamed: list[str]
    """The ids of the records whose name was already in use. Each had its id appended to its name."""

    def view(self) -> Iterator[Block]:
        yield Text(
            f"Added {counted(self.added_count, 'record')}, updated {self.updated_count:,}; "
            f"{self.unchanged_count:,} already here."
        )
        yield from labelled_names("Kept ours, as the file's is not newer", self.kept, _NAMED)
        yield from labelled_names("Renamed, as the name was taken", self.renamed, _NAMED)


class Cleaned(Document, kw_only=True):
    """What `palace clean` removed, or would remove in a dry run."""

    dry_run: bool
    session_count: int
    activity_count: int
    files: list[str]

    def view(self) -> Iterator[Block]:
        activities = f"{self.activity_count:,} {'activity' if self.activity_count == 1 else 'activities'}"
        yield Text(
            f"{'Would remove' if self.dry_run else 'Removed'} {counted(self.session_count, 'session')}, "
            f"{activities} and {counted(len(self.files), 'saved file')}."
        )
        yield from (Item(name(file)) for file in self.files)


class LinkedFolder(Part, kw_only=True):
    path: str
    """The folder's absolute path."""
    file_count: int
    has_rules: bool
    """Whether the folder contains an AGENTS.md file."""

    def item(self) -> Item:
        return Item(
            name(self.path),
            aside(counted(self.file_count, "file"), "rules in AGENTS.md" if self.has_rules else ""),
        )


class LinkedFolders(Document, kw_only=True):
    """The folders of Markdown that are searched along with memory."""

    folders: list[LinkedFolder]

    def view(self) -> Iterator[Block]:
        if not self.folders:
            yield Text("No folder is linked.")
        yield from _folders_section(self.folders)


class RestoredNotes(Document, kw_only=True):
    """The team notes that were written back from their spare copies."""

    files: list[str]

    def view(self) -> Iterator[Block]:
        if not self.files:
            yield Text("No uncommitted team note is missing.")
        yield from (Text("Restored ", name(file)) for file in self.files)


class TeamNotes(Trimmable, kw_only=True):
    """The notes shared with the team as Markdown files, and the linked folders."""

    notes: list[Note]
    folders: list[LinkedFolder]

    def view(self) -> Iterator[Block]:
        if not self.notes and not self.omitted:
            yield Text("There are no team notes. ", dim("Write one with: palace store TEXT --share"))
        for note in self.notes:
            yield from notes_section(note.source, [note])
        yield from _folders_section(self.folders)


def _folders_section(folders: list[LinkedFolder]) -> Iterator[Block]:
    if folders:
        yield Heading("Linked folders", level=2)
        yield from (folder.item() for folder in folders)


class FrictionReport(Part, kw_only=True):
    id: str
    category: str
    severity: str
    """How serious the problem is: `high`, `med` or `low`."""
    title: str
    content: str
    created_at: str


class FrictionReports(Document, kw_only=True):
    """The problems that agents reported in notes marked `FRICTION:`."""

    reports: list[FrictionReport]
    """The reports, grouped by category, the most severe first."""

    def view(self) -> Iterator[Block]:
        for category, reports in groupby(self.reports, key=lambda report: report.category):
            yield Heading(category, level=2)
            yield from (Item(f"{report.severity}: {report.title}", aside(report.id)) for report in reports)
        if not self.reports:
            yield Text("No friction has been reported.")
