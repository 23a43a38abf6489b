"""The commits that made a file or a symbol what it is."""

from collections.abc import Iterator
from typing import Literal

from palace_outputs.blocks import Block, Heading, Item, Text, bad, dim, name
from palace_outputs.document import Part, Trimmable
from palace_outputs.phrases import aside, counted, labelled_names

_HASH_SHOWN = 8


class Commit(Part, kw_only=True):
    """A commit. Its message is the repository's own text, with secrets masked."""

    commit: str
    date: str
    """The day on which it was committed, in UTC."""
    subject: str
    body: str
    """The start of the message's body, without trailers and templates."""
    kind: Literal["fix", "revert", "change"]
    """Judged from the subject."""
    merge: bool = False
    """True for a merge that combined changes to these lines."""

    def item(self) -> Item:
        label = "" if self.kind == "change" or self.kind in self.subject.lower() else f" [{self.kind}]"
        body = f" — {self.body}" if self.body else ""
        return Item(dim(f"{self.commit[:_HASH_SHOWN]} {self.date}{label} "), self.subject, dim(body))


class Lessons(Part, kw_only=True):
    """The reverts and fixes of some lines that give a reason."""

    commits: list[Commit]
    """Reverts come first. Each body is cut to the sentence that gives the reason."""
    repeated_fixes: int = 0
    """If the code keeps being fixed, the number of its recent fixes and reverts. Otherwise 0."""


def _often_fixed(count: int) -> str:
    return f"keeps being fixed: {count} recent fixes or reverts" if count else ""


def lessons_view(lessons: Lessons | None) -> Iterator[Block]:
    if lessons:
        flag = _often_fixed(lessons.repeated_fixes)
        yield Text("From git history", aside(flag), ":" if lessons.commits else ".")
        yield from (commit.item() for commit in lessons.commits)


class CodeHistory(Trimmable, kw_only=True):
    """The commits that changed a file, a symbol or a range of lines."""

    path: str
    symbol: str
    """The symbol's name or the range of lines. It is empty for a whole file."""
    commits: list[Commit]
    """Newest first."""
    reformats: int
    """How many more commits changed only the layout."""
    repeated_fixes: int
    """If the code keeps being fixed, the number of its recent fixes and reverts. Otherwise 0."""
    earlier_paths: list[str]
    """The files in which the code was before it was renamed or moved."""
    uncommitted: bool
    """True if the code differs from the last commit."""
    cut: str
    """Why older commits may be missing. It is empty if the history is whole."""
    namesakes: list[str]
    """The first few other definitions of the same name, each as `path:line`."""

    def view(self) -> Iterator[Block]:
        subject = (name(self.symbol), " in ") if self.symbol else ()
        edited = "has uncommitted changes" if self.uncommitted else ""
        yield Heading(*subject, name(self.path), aside(edited, _often_fixed(self.repeated_fixes)))
        if self.cut:
            yield Text(bad(self.cut))
        elif not (self.commits or self.omitted):
            yield Text("No commit has this code yet.")
        yield from (commit.item() for commit in self.commits if not commit.merge)
        merges = sum(commit.merge for commit in self.commits)
        skipped = [counted(n, noun) for n, noun in ((merges, "merge"), (self.reformats, "reformat")) if n]
        if skipped:
            yield Text(dim(f"Not shown: {' and '.join(skipped)}."))
        yield from labelled_names("Earlier in", self.earlier_paths)
        yield from labelled_names("Also defined at", self.namesakes)
