"""Documents about setting up editors and agents."""

from collections.abc import Iterator
from typing import Literal

from palace_outputs.blocks import Block, Code, Item, Span, Text, bad, dim, good, name
from palace_outputs.document import Document, Part
from palace_outputs.phrases import aside, counted

Action = Literal["created", "updated", "deleted", "unchanged", "refused"]
Verdict = Literal["ok", "warning", "problem"]


class FileEdit(Part, kw_only=True):
    path: str
    """The file's path, relative to the project's root. It is absolute for a user-wide settings file."""
    clients: list[str]
    action: Action
    notes: list[str]
    """The reasons why the file, or a part of it, was left unchanged."""
    diff: str = ""
    """In a dry run, the change as a unified diff, with secrets masked."""


class SetupReport(Document, kw_only=True):
    """The files that `palace install` or `palace uninstall` changed, or would change."""

    command: Literal["install", "uninstall"]
    dry_run: bool
    files: list[FileEdit]
    next_steps: list[str]

    def view(self) -> Iterator[Block]:
        if self.dry_run:
            yield Text("A dry run: nothing was written. This is what would change.")
        if not self.files:
            yield Text("Nothing to remove: no client is set up for this project.")
        for file in self.files:
            style = {"refused": bad, "unchanged": dim}.get(file.action, good)
            yield Item(style(f"{file.action:<10}"), name(file.path), aside(*file.clients))
            yield from (Text(note) for note in file.notes)
            if file.diff:
                yield Code(file.diff.split("\n"), 1, "diff")
        yield from (Text(step) for step in self.next_steps)


class Finding(Part, kw_only=True):
    check: str
    verdict: Verdict
    detail: str
    remedy: str | None = None


class DoctorReport(Document, kw_only=True):
    """The results of the checks that `palace doctor` ran."""

    healthy: bool
    """True if no check found a problem. Warnings do not count as problems."""
    findings: list[Finding]

    def view(self) -> Iterator[Block]:
        for finding in self.findings:
            style = {"ok": good, "problem": bad}.get(finding.verdict, Span)
            remedy = f" {finding.remedy}" if finding.remedy else ""
            yield Item(style(f"{finding.verdict:<8}"), name(finding.check), f": {finding.detail}{remedy}")
        if self.healthy:
            warnings = sum(finding.verdict == "warning" for finding in self.findings)
            yield Text(good("No problems"), f", {counted(warnings, 'warning')}." if warnings else ".")
