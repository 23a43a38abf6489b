"""What every document has in common."""

import re
from collections.abc import Iterator, Mapping
from typing import ClassVar

import msgspec

from palace_outputs.blocks import MASK, Block, Code, Diff, Item, Text, bad, dim, name
from palace_outputs.phrases import aside, fence_language


class Part(msgspec.Struct, rename="camel", kw_only=True):
    """A piece of a document. Its fields are named in camelCase in JSON."""

    # The search for secrets in answers passes over a part that sets this.
    verbatim: ClassVar[bool] = False


class Document(Part, kw_only=True):
    """A whole answer: JSON for programs, and a view that becomes Markdown or terminal text."""

    def view(self) -> Iterator[Block]:
        raise NotImplementedError

    def failed(self) -> bool:
        """Tell whether the answer reports stale data or a broken rule. The command line then exits with 1."""
        return False

    def terminal_view(self) -> Iterator[Block]:
        """Return the blocks shown to a person, where they differ from those that an agent reads."""
        return self.view()

    def footnotes(self) -> Iterator[Block]:
        """Return the blocks that every rendering adds after the view."""
        yield from ()


class Trimmable(Document, kw_only=True):
    """A document whose lists may be cut to fit a budget."""

    omitted: dict[str, int] = {}
    """How many items were left out of each list to fit a limit. The keys are the lists' field names."""

    def may_be_cut(self) -> bool:
        return True

    def footnotes(self) -> Iterator[Block]:
        if cuts := left_out(self.omitted):
            yield Text(dim(cuts))


def left_out(omitted: Mapping[str, int]) -> str:
    """Say in a sentence how much was cut from each field, or return nothing if all are whole."""
    cuts = [f"{re.sub('(?=[A-Z])', ' ', key).lower()} {n:,}" for key, n in omitted.items() if n]
    return f"Left out: {', '.join(cuts)}." if cuts else ""


class Provenance(Part, kw_only=True):
    """What produced this document, when, and at which commit."""

    created_by: str
    created_at: str
    generator_version: str
    commit: str | None


class Edit(Part, kw_only=True, omit_defaults=True):
    """One place where a diff changed an excerpt: `added` lines from `line` on replaced the `removed` ones."""

    line: int
    added: int
    old_line: int
    """Where the removed lines started in the old file."""
    removed: list[str]
    """Secrets are masked, and a very long line is cut."""
    more_removed: int = 0
    """How many further lines were removed, and are not shown."""


class Excerpt(Part, kw_only=True, omit_defaults=True):
    """A range of lines copied exactly from a file, except that secrets are masked."""

    verbatim: ClassVar[bool] = True  # the index masked these lines, with the whole file in view

    symbol: str
    start_line: int
    end_line: int
    content: str
    partial: bool = False
    """True when these lines are only a part of their symbol."""
    masked: bool = False
    """True when `[REDACTED]` stands for a secret in these lines. Don't copy that text into an edit."""
    edits: list[Edit] = []
    """In the review of a diff, what changed in these lines."""

    def __post_init__(self) -> None:
        # A shorter copy of an excerpt may have lost the masked lines.
        self.masked = self.masked and MASK in self.content

    def lines(self) -> list[str]:
        # Not `splitlines`, which also breaks at form feeds and would shift the line numbers.
        return self.content.split("\n")[: self.end_line - self.start_line + 1]

    def code(self, path: str) -> Code:
        label = f"part of {self.symbol}" if self.partial and self.symbol else self.symbol
        return Code(self.lines(), self.start_line, fence_language(path), label, self.masked)

    def hunk(self, path: str) -> Code | Diff:
        """Return the lines as a unified diff if they have edits, and otherwise as plain code."""
        if not self.edits:
            return self.code(path)
        current, rows, position = self.lines(), list[str](), 0
        for edit in self.edits:
            start = edit.line - self.start_line
            rows += [f" {line}" for line in current[position:start]]
            rows += [f"-{line}" for line in edit.removed]
            rows += [f"\\ {edit.more_removed:,} more removed lines"] if edit.more_removed else []
            position = start + edit.added
            rows += [f"+{line}" for line in current[start:position]]
        rows += [f" {line}" for line in current[position:]]
        old_start = self.edits[0].old_line - (self.edits[0].line - self.start_line)
        old_size = len(current) + sum(len(e.removed) + e.more_removed - e.added for e in self.edits)
        # A side without lines is given by the line before it, as git does.
        old = f"-{old_start - (not old_size)},{old_size}"
        new = f"+{self.start_line - (not current)},{len(current)}"
        is_masked = self.masked or any(MASK in line for edit in self.edits for line in edit.removed)
        return Diff(f"@@ {old} {new} @@ {self.symbol}".rstrip(), rows, is_masked)


class Violation(Part, kw_only=True):
    """A changed file that breaks a guardrail, which is a rule on the files that may be edited."""

    path: str
    rule: str
    """The rule that was broken: `doNotTouch`, `readOnly`, or `scope` for a file outside a pack's scope."""
    glob: str = ""

    def item(self) -> Item:
        rules = {"doNotTouch": "must not be touched", "readOnly": "is read-only", "scope": "is out of scope"}
        return Item(name(self.path), " ", bad(rules.get(self.rule, self.rule)), aside(self.glob))


def to_json(document: Document) -> str:
    return msgspec.json.encode(document).decode()
