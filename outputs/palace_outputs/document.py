"""What every document has in common."""

from collections.abc import Iterator

import msgspec

from palace_outputs.blocks import Block


class Part(msgspec.Struct, rename="camel", kw_only=True):
    """A piece of a document. Its fields are camelCase in JSON."""


class Document(Part, kw_only=True):
    """A whole answer: JSON for programs, and a view that becomes Markdown or terminal text."""

    def view(self) -> Iterator[Block]:
        raise NotImplementedError

    def failed(self) -> bool:
        """Whether it reports staleness or a broken rule, which the command line turns into exit code 1."""
        return False


class Listing(Document, kw_only=True):
    """A document whose lists may be cut to fit a budget."""

    omitted: dict[str, int] = {}
    """How many items were left out, by the JSON name of their list."""


class Provenance(Part, kw_only=True):
    created_by: str
    created_at: str
    generator_version: str
    commit: str | None


class Excerpt(Part, kw_only=True):
    """Exactly these lines of a file, but for masked secrets."""

    symbol: str
    start_line: int
    end_line: int
    content: str


class Violation(Part, kw_only=True):
    path: str
    rule: str
    """`doNotTouch`, `readOnly` or `scope`."""
    glob: str = ""


def to_json(document: Document) -> str:
    return msgspec.json.encode(document).decode()
