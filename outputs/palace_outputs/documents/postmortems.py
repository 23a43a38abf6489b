"""Documents about past failures."""

from collections.abc import Iterator

from palace_outputs.blocks import Block, Fields, Heading, Item, Text
from palace_outputs.document import Document, Part, Trimmable
from palace_outputs.phrases import aside, counted, labelled_names


class PostmortemEntry(Part, kw_only=True):
    id: str
    title: str
    severity: str
    status: str
    created_at: str


class Postmortems(Trimmable, kw_only=True):
    """A list of recorded failures."""

    postmortems: list[PostmortemEntry]
    """The postmortems, the newest first."""

    def view(self) -> Iterator[Block]:
        for each in self.postmortems:
            yield Item(each.title, aside(each.id, each.severity, each.status, each.created_at[:10]))
        if not self.postmortems and not self.omitted:
            yield Text("No postmortem was found.")


class Postmortem(Document, kw_only=True):
    """The record of a failure: what happened, why, and how to prevent it."""

    id: str
    title: str
    severity: str
    status: str
    what_happened: str
    root_cause: str
    lessons_learned: list[str]
    prevention_steps: list[str]
    affected_files: list[str]
    """The files that the failure affected. A file that was renamed since is given by its current path."""
    related_decision: str
    resolution: str
    created_at: str

    def view(self) -> Iterator[Block]:
        yield Heading(self.title, aside(self.id, self.severity, self.status, self.created_at[:10]))
        yield Text(self.what_happened)
        yield Fields(
            {"Root cause": self.root_cause, "Decision": self.related_decision, "Resolution": self.resolution}
        )
        yield from labelled_names("Files", self.affected_files)
        for title, items in (("Lessons", self.lessons_learned), ("Prevention", self.prevention_steps)):
            if items:
                yield Heading(title, level=2)
                yield from map(Item, items)


class PostmortemStats(Document, kw_only=True):
    """Counts of postmortems by status, severity and file."""

    total: int
    by_status: dict[str, int]
    by_severity: dict[str, int]
    by_file: dict[str, int]
    """The number of postmortems that name each file, for the ten files named most often."""

    def view(self) -> Iterator[Block]:
        yield Text(f"{counted(self.total, 'postmortem')}.")
        tallies = {"Status": self.by_status, "Severity": self.by_severity, "Files": self.by_file}
        yield Fields({k: ", ".join(f"{key} {n:,}" for key, n in v.items()) for k, v in tallies.items()})
