"""Hooks for what a language's queries cannot express. Most languages need none.

A language that does subclasses `SyntaxAdjustments` as `Adjustments`, in `languages/<name>/adjustments.py`.
"""

import importlib

from palace_scanners.extract.grammars import Match
from palace_scanners.facts import FileFacts
from palace_scanners.language import Language

Found = dict[str, list[Match]]
"""Matches by their main capture."""


class SyntaxAdjustments:
    def __init__(self, path: str, source: bytes) -> None:
        self.path = path
        self.source = source

    def parsable(self) -> bytes:
        """Return the text to parse. Every offset and line break must stay where it is."""
        return self.source

    def repaired(self, parsable: bytes) -> bytes:
        """Return another text to try if the first has syntax errors, with the same offsets and lines."""
        return parsable

    def refine(self, found: Found) -> None:
        """Edit the query's matches in place, before facts are read from them."""

    def finish(self, facts: FileFacts) -> None:
        """Edit the finished facts in place."""


def adjustments_for(language: Language, path: str, source: bytes) -> SyntaxAdjustments:
    if not language.adjustments:
        return SyntaxAdjustments(path, source)
    adjustments: type[SyntaxAdjustments] = importlib.import_module(
        f"palace_scanners.languages.{language.adjustments}.adjustments"
    ).Adjustments
    return adjustments(path, source)
