"""What every document has in common."""

import re
from collections.abc import Iterator, Mapping
from typing import ClassVar

import msgspec

from palace_outputs.blocks import MASK, Block, Code, Item, Text, bad, dim, name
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

    def __post_init__(self) -> None:
        # A shorter copy of an excerpt may have lost the masked lines.
        self.masked = self.masked and MASK in self.content

    def lines(self) -> list[str]:
        # Not `splitlines`, which also breaks at form feeds and would shift the line numbers.
        return self.content.split("\n")[: self.end_line - self.start_line + 1]

    def code(self, path: str) -> Code:
        label = f"part of {self.symbol}" if self.partial and self.symbol else self.symbol
        return Code(self.lines(), self.start_line, fence_language(path), label, self.masked)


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
